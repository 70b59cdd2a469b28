// The wire format of protocol buffers. No light library for it is in both Debian and conda-forge.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace xraykit {

// Seven bits a byte, lowest first. This is also LEB128.
inline void append_varint(std::string& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

inline std::optional<uint64_t> take_varint(std::string_view& bytes) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  return std::nullopt;
}

// Appends fields to `bytes`. A message inside another is finished when it goes out of scope.
class ProtobufMessage {
 public:
  explicit ProtobufMessage(std::string& bytes) : bytes_(bytes) {}
  ProtobufMessage(ProtobufMessage& outer, uint32_t field) : bytes_(outer.bytes_) {
    append_varint(bytes_, field << 3 | kHasLength);
    length_at_ = bytes_.size();
    bytes_ += '\0';
  }
  ProtobufMessage(const ProtobufMessage&) = delete;
  ProtobufMessage& operator=(const ProtobufMessage&) = delete;

  ~ProtobufMessage() {
    if (length_at_ == 0) return;
    std::string length;
    append_varint(length, bytes_.size() - length_at_ - 1);
    if (length.size() == 1)
      bytes_[length_at_] = length[0];
    else
      bytes_.replace(length_at_, 1, length);
  }

  void add_number(uint32_t field, uint64_t number) {
    append_varint(bytes_, field << 3);
    append_varint(bytes_, number);
  }

  void add_string(uint32_t field, std::string_view text) {
    const ProtobufMessage framed(*this, field);
    bytes_ += text;
  }

  template <typename Iterator>
  void add_packed_numbers(uint32_t field, Iterator first, const Iterator& last) {
    const ProtobufMessage framed(*this, field);
    for (; first != last; ++first) append_varint(bytes_, *first);
  }

 private:
  static constexpr uint32_t kHasLength = 2;

  std::string& bytes_;
  size_t length_at_ = 0;
};

}  // namespace xraykit
