// Run this in examples/data.
#include <haystack/haystack.hpp>
#include <iostream>

int main() {
  const auto index = haystack::Index::build(haystack::Reference::from_file("genome.fa"));
  for (const haystack::Hit& hit : index.locate("GATTACAGATTACA")) {
    std::cout << index.sequence_name(hit.sequence) << ' ' << hit.start << '\n';
  }
}
