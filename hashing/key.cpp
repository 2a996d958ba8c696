#include "hashing/key.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace seize::hashing {

Word hash_bytes(const void* data, std::size_t bytes) { return XXH3_64bits(data, bytes); }

}  // namespace seize::hashing
