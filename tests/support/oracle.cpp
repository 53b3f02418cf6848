#include "support/oracle.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <stdexcept>
#include <utility>

namespace oracle {
namespace {

std::string_view bases_of(char letter) {
  constexpr std::array<std::string_view, 15> bases{
      "A", "C", "G", "T", "ACGT", "AG", "CT", "CG", "AT", "GT", "AC", "CGT", "AGT", "ACT", "ACG"};
  return bases.at(letters.find(letter));
}

bool named_rule_matches(std::string_view name, char query, char reference) {
  const bool share = bases_of(query).find_first_of(bases_of(reference)) != std::string_view::npos;
  const bool reference_is_base = bases_of(reference).size() == 1;
  if (name == "exact") return query == reference && reference_is_base;
  if (name == "degenerate") return share && reference_is_base;
  if (name == "iupac") return share;
  if (name == "literal") return query == reference;
  throw std::invalid_argument("the oracle has no such rule");
}

Interval interval_of(std::size_t start, std::size_t end, std::vector<Hit> hits) {
  std::ranges::sort(hits);
  return {start, end, hits.size(), std::move(hits)};
}

}  // namespace

Rule::Rule(std::string_view name) {
  for (const char query : letters) {
    for (const char reference : letters) {
      table_[query][reference] = named_rule_matches(name, query, reference);
    }
  }
}

void Rule::set(char query, std::string_view reference) {
  table_[query].reset();
  for (const char letter : reference) table_[query].set(letter);
}

std::ostream& operator<<(std::ostream& out, const Hit& hit) {
  out << hit.sequence << ':' << hit.strand << ':' << hit.start;
  return hit.mismatches == 0 ? out : out << '~' << hit.mismatches;
}

std::ostream& operator<<(std::ostream& out, const Interval& interval) {
  out << '[' << interval.start << ',' << interval.end << ")x" << interval.count;
  for (const Hit& hit : interval.hits) out << ' ' << hit;
  return out;
}

Genome::Genome(const std::vector<std::string>& sequences, bool forward_only) {
  for (std::size_t i = 0; i < sequences.size(); ++i) append(sequences[i], i, '+');
  if (forward_only) return;
  for (std::size_t i = sequences.size(); i-- > 0;) append(reverse_complement(sequences[i]), i, '-');
}

void Genome::append(const std::string& strand, std::size_t sequence, char sign) {
  strands_.push_back({sequence, text_.size(), text_.size() + strand.size(), sign});
  text_ += strand + '$';
  strand_at_.resize(text_.size(), strands_.size() - 1);
}

Hit Genome::hit_at(std::size_t position, std::size_t length, unsigned mismatches) const {
  const Strand& strand = strands_[strand_at_[position]];
  const std::size_t start =
      strand.sign == '+' ? position - strand.begin : strand.end - position - length;
  return {strand.sequence, start, strand.sign, mismatches};
}

Interval Genome::locate(std::string_view query, const Rule& rule, unsigned mismatches) const {
  if (query.empty()) return {};
  std::vector<Hit> hits;
  for (const Strand& strand : strands_) {
    for (std::size_t at = strand.begin; at + query.size() <= strand.end; ++at) {
      unsigned failed = 0;
      for (std::size_t i = 0; i < query.size() && failed <= mismatches; ++i) {
        failed += rule.matches(query[i], text_[at + i]) ? 0 : 1;
      }
      if (failed <= mismatches) hits.push_back(hit_at(at, query.size(), failed));
    }
  }
  return interval_of(0, query.size(), std::move(hits));
}

void Genome::prepend(char letter, const Rule& rule, std::vector<std::size_t>& lengths) const {
  for (std::size_t at = 0; at + 1 < text_.size(); ++at) {
    lengths[at] = (lengths[at + 1] + 1) * (rule.matches(letter, text_[at]) ? 1 : 0);
  }
}

Answer Genome::smem(std::string_view query, const Rule& rule, std::size_t min_length,
                    std::size_t min_occurrences) const {
  Answer found;
  std::vector<std::size_t> lengths(text_.size());
  for (std::size_t start = query.size(); start-- > 0;) {
    prepend(query[start], rule, lengths);
    std::vector<std::size_t> longest(min_occurrences);
    std::ranges::partial_sort_copy(lengths, longest, std::greater());
    const std::size_t length = longest.back();
    if (length < min_length) continue;

    // This is the longest interval from `start`; those found so far start later.
    std::erase_if(found, [&](const Interval& later) { return later.end <= start + length; });
    std::vector<Hit> hits;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (lengths[at] >= length) hits.push_back(hit_at(at, length));
    }
    found.push_back(interval_of(start, start + length, std::move(hits)));
  }
  std::ranges::reverse(found);
  return found;
}

Answer Genome::mem(std::string_view query, const Rule& rule, std::size_t min_length) const {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Hit>> groups;
  std::vector<std::size_t> lengths(text_.size());
  for (std::size_t start = query.size(); start-- > 0;) {
    prepend(query[start], rule, lengths);
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (lengths[at] < min_length) continue;
      if (start > 0 && at > 0 && rule.matches(query[start - 1], text_[at - 1])) continue;
      groups[{start, start + lengths[at]}].push_back(hit_at(at, lengths[at]));
    }
  }
  Answer found;
  for (auto& [ends, hits] : groups) {
    found.push_back(interval_of(ends.first, ends.second, std::move(hits)));
  }
  return found;
}

std::string reverse_complement(std::string_view text) {
  constexpr std::string_view complements = "TGCANYRSWMKVHDB";
  std::string result(text.rbegin(), text.rend());
  for (char& letter : result) letter = complements.at(letters.find(letter));
  return result;
}

std::vector<std::uint8_t> codes_of(std::string_view text) {
  std::vector<std::uint8_t> codes(text.size());
  std::ranges::transform(text, codes.begin(),
                         [](char letter) { return letter == '$' ? 0 : letters.find(letter) + 1; });
  return codes;
}

std::vector<std::uint64_t> suffix_array(std::string_view text) {
  const std::vector<std::uint8_t> codes = codes_of(text);
  std::vector<std::uint64_t> ranks(codes.begin(), codes.end());
  std::vector<std::pair<std::uint64_t, std::uint64_t>> keyed(text.size());
  std::uint64_t last_rank = 0;
  for (std::size_t reach = 1; last_rank + 1 < text.size(); reach *= 2) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      keyed[i] = {ranks[i] << 32 | (i + reach < text.size() ? ranks[i + reach] + 1 : 0), i};
    }
    std::ranges::sort(keyed);
    last_rank = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      last_rank += i > 0 && keyed[i].first != keyed[i - 1].first ? 1 : 0;
      ranks[keyed[i].second] = last_rank;
    }
  }
  std::vector<std::uint64_t> suffixes(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) suffixes[i] = keyed[i].second;
  return suffixes;
}

std::string bwt(std::string_view text, const std::vector<std::uint64_t>& suffixes) {
  std::string transform;
  for (const std::uint64_t start : suffixes) transform += start > 0 ? text[start - 1] : text.back();
  return transform;
}

}  // namespace oracle
