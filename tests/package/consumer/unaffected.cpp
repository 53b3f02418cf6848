// Compiles only if none of haystack's own flags reach its users.
#include <haystack/haystack.hpp>

#if defined(_OPENMP) || defined(NDEBUG) || defined(HAYSTACK_WITH_CUDA) || \
    defined(THRUST_CUB_WRAPPED_NAMESPACE)
#error "a flag of haystack's has leaked"
#endif
#if __has_include("api/access.hpp")
#error "haystack's private headers are in reach"
#endif

int main() {
  // An error keeps its type on its way out of the library.
  try {
    haystack::Index::build(haystack::Reference());
  } catch (const haystack::InputError&) {
    return haystack::version().starts_with("1.") ? 0 : 1;
  }
  return 1;
}
