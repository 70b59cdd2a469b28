#include <string.h>

#include "post.h"

int main(int argc, char** argv) {
  const struct Parcel parcel = {300, 2};
  const char* name = argv[argc - 1];
  if (strcmp(name, "price") == 0) return price(parcel) != 2530;
  if (strcmp(name, "zone") == 0) return zone_of(60) != 0 || zone_of(600) != 1 || zone_of(6000) != 2;
  if (strcmp(name, "weight") == 0) return weight(parcel) != 630;
  if (strcmp(name, "surcharge") == 0) return surcharge() != 40;
  return stamp() != 85;
}
