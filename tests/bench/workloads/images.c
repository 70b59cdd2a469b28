// stb's codecs writing a picture as JPEG and PNG, and reading both back.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { kSide = 64, kChannels = 3, kBytes = kSide * kSide * kChannels };

struct File {
  unsigned char bytes[4 * kBytes];
  int size;
};

static void append(void* context, void* data, int size) {
  struct File* file = context;
  memcpy(file->bytes + file->size, data, size);
  file->size += size;
}

static void read_back(struct File* file) {
  int width, height, channels;
  stbi_image_free(stbi_load_from_memory(file->bytes, file->size, &width, &height, &channels, 0));
  file->size = 0;
}

void workload(long rounds) {
  unsigned char pixels[kBytes];
  struct File file = {.size = 0};
  for (long round = 0; round < rounds; round++) {
    for (int i = 0; i < kBytes; i++) pixels[i] = (unsigned char)(i / 7 + (i * i >> 9) % 13 + round);
    stbi_write_jpg_to_func(append, &file, kSide, kSide, kChannels, pixels, 85);
    read_back(&file);
    stbi_write_png_to_func(append, &file, kSide, kSide, kChannels, pixels, 0);
    read_back(&file);
  }
}
