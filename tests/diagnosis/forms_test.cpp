#include <algorithm>
#include <cctype>
#include <functional>
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include "diagnosis/samples.hpp"

namespace lagline::test::forms {

using Change = std::function<std::string(std::string)>;

std::string rewritten(const std::string& text, const char* pattern, const char* replacement) {
  return std::regex_replace(text, std::regex{pattern}, replacement);
}

Change rewrite(const char* pattern, const char* replacement) {
  return [=](const std::string& text) { return rewritten(text, pattern, replacement); };
}

Change each_character(int (*convert)(int)) {
  return [=](std::string text) {
    for (char& c : text) c = static_cast<char>(convert(c));
    return text;
  };
}

/// As SQL*Plus prints with SET TAB ON: a run of spaces that reaches a tab stop becomes a tab.
std::string with_tab_stops(const std::string& text) {
  std::string tabbed;
  std::size_t column = 0;
  for (const char c : text) {
    tabbed += c;
    column = c == '\n' ? 0 : column + 1;
    if (column == 0 || column % 8 != 0 || !tabbed.ends_with("  ")) continue;
    for (int i = 0; i < 8 && tabbed.ends_with(' '); ++i) tabbed.pop_back();
    tabbed += '\t';
  }
  return tabbed;
}

/// Rewrites each stamp such as `11-JUN-25 11.43.58.063703 AM`. In `form`, Y, y, m, b and d stand for the parts of its
/// date, H and I for the hour of 24 and of 12, M, S and f for the rest of the time, and p for AM or PM.
Change oracle_stamps_as(const std::string& form) {
  return [=](std::string text) {
    static const std::regex stamp{R"((\d\d)-([A-Z]{3})-(\d\d) (\d\d)\.(\d\d)\.(\d\d)\.(\d+) ([AP]M))"};
    const auto two_digits = [](std::size_t n) { return (n < 10 ? "0" : "") + std::to_string(n); };
    std::string result;
    for (std::smatch found; std::regex_search(text, found, stamp); text = found.suffix()) {
      const std::size_t month = std::string{"JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"}.find(found[2]) / 3 + 1;
      const std::size_t hour = std::stoul(found[4]) % 12 + (found[8] == "PM" ? 12 : 0);
      const std::vector<std::string> parts{"20" + found.str(3),
                                           found[3],
                                           two_digits(month),
                                           found[2],
                                           found[1],
                                           two_digits(hour),
                                           found[4],
                                           found[5],
                                           found[6],
                                           found[7],
                                           found[8]};
      result += found.prefix();
      for (const char c : form) {
        const std::size_t part = std::string{"YymbdHIMSfp"}.find(c);
        result += part == std::string::npos ? std::string{c} : parts[part];
      }
    }
    return result + text;
  };
}

void check_same(int sample, const Change& change, double within = 1e-3) {
  const std::string clean = replaced(monitoring_sample(sample), "\r", "");
  const std::string changed = change(clean);
  INFO("sample " << sample << '\n' << changed.substr(0, 1500));
  const Diagnosis expected = diagnose_text(clean);
  const Diagnosis found = diagnose_text(changed);
  CHECK(found.stage == expected.stage);
  CHECK(found.cause == expected.cause);
  CHECK(found.processes.size() == expected.processes.size());
  CHECK(found.evidence.size() == expected.evidence.size());
  CHECK_THAT(found.staleness.value_or(-1s).count(), WithinAbs(expected.staleness.value_or(-1s).count(), within));
  CHECK_THAT(found.catch_up.value_or(-1s).count(), WithinAbs(expected.catch_up.value_or(-1s).count(), 10 * within));
}

TEST_CASE("Samples read the same with other line ends, spacing and letter case") {
  const std::vector<std::pair<std::string, Change>> changes{
      {"CRLF", rewrite("\n", "\r\n")},
      {"CR", rewrite("\n", "\r")},
      {"lower case", each_character([](int c) { return std::tolower(c); })},
      {"upper case", each_character([](int c) { return std::toupper(c); })},
      {"single spaces", rewrite("[ \t]+", " ")},
      {"no spaces at the ends", rewrite("[ \t]*\n[ \t]*", "\n")},
      {"double spaces", rewrite(" ", "  ")},
      {"tabs between columns", rewrite("  +", "\t")},
      {"tab stops", with_tab_stops},
      {"no-break spaces", rewrite(" ", "\xC2\xA0")},
      {"trailing spaces", rewrite("\n", "   \n")},
      {"indented", rewrite("(^|\n)", "$1    ")},
      {"quoted in a mail", rewrite("(^|\n)", "$1> ")},
      {"double spaced", rewrite("\n", "\n\n")},
      {"no blank lines", rewrite("\n\\s*\n", "\n")},
      {"coloured", rewrite("(RUNNING|Lag for|==>)", "\x1b[01;31m\x1b[K$1\x1b[m\x1b[K")},
      {"in a ticket",
       [](const std::string& text) { return "Hi team, see ticket 48211:\n```\n" + text + "\n```\nThanks\n"; }},
      {"no prompts", rewrite("(GGSCI|OGG) \\([^\n]*", "")},
      {"pasted twice", [](const std::string& text) { return text + '\n' + text; }},
  };
  for (const auto& [name, change] : changes) {
    INFO(name);
    for (int sample = 1; sample <= 14; ++sample) check_same(sample, change);
  }
}

TEST_CASE("Heartbeat queries read the same in other spellings of dates") {
  for (const char* form :
       {"Y-m-d H:M:S.f", "Y-m-dTH:M:S.fZ", "Y/m/d H:M:S.f", "d.m.y H:M:S.f", "d.m.Y H:M:S.f", "d/m/Y H:M:S.f",
        "m/d/Y I:M:S.f p", "d/m/y H:M:S.f", "d-m-Y H:M:S.f", "d-b-Y H:M:S.f", "d b Y I:M:S.f p", "b d Y H:M:S.f",
        "Y-m-d H:M:S.f +02:00", "d-b-y I.M.S.f p UTC", "Y-m-d-H.M.S.f", "Ymd H:M:S.f"}) {
    INFO(form);
    for (const int sample : {8, 9, 10, 11}) check_same(sample, oracle_stamps_as(form));
  }
}

TEST_CASE("Clocks and logs read the same in other spellings of dates") {
  const char* const clock = R"((\w{3}) (\w{3}) +(\d+) (\d\d:\d\d:\d\d) ([A-Z]{3}) (\d{4}))";
  for (const char* form : {"$1 $3 $2 $6 $4 $5", "$1 $3 $2 $4 $5 $6", "$1, $3 $2 $6 $4 +0100", "$1 $2 $3 $4 +08 $6",
                           "$3-$2-$6 $4", "=== $2 $3, $6 $4 ===", "Di $3. $2 $4 MSK $6"}) {
    INFO(form);
    for (const int sample : {2, 5, 6}) check_same(sample, rewrite(clock, form));
  }
  const char* const stamp = R"((\d{4})-(\d\d)-(\d\d)[ :](\d\d:\d\d:\d\d))";
  for (const char* form : {"$1-$2-$3T$4", "$1/$2/$3 $4", "$3.$2.$1 $4"}) {
    INFO(form);
    for (const int sample : {4, 5, 6, 7, 13}) check_same(sample, rewrite(stamp, form));
  }
  check_same(13, rewrite(stamp, "$1-$2-$3T$4.211+0200"));
  check_same(13, rewrite(stamp, "$3/$2/$1 $4"));
}

TEST_CASE("Tables read the same with other separators and decimal marks") {
  const Change decimal_comma = [](const std::string& text) {
    const std::string marked =
        rewritten(rewritten(text, R"((\d),(\d{3}\.))", "$1_$2"), R"((\d)\.(\d{3,}|\d\d(?=\s)))", "$1,$2");
    return rewritten(marked, R"((\d)_(\d))", "$1.$2");
  };
  for (const int sample : {8, 9, 11, 12, 13}) check_same(sample, decimal_comma);
  check_same(11, rewrite(R"((\d),(\d{3})\.)", "$1 $2,"));
  check_same(11, rewrite(R"((\d),(\d{3}\.))", " $1$2"));
  for (const char* separator : {";", "\t", "|", " , "}) {
    INFO(separator);
    check_same(10, rewrite(",", separator));
    check_same(10, [&](const std::string& text) { return replaced(replaced(text, "\"", ""), ",", separator); });
  }
  check_same(10, [&](const std::string& text) { return decimal_comma(replaced(text, ",", ";")); });
  check_same(10, [](const std::string& text) { return "sep=,\nHeartbeats, June\n\n" + text + ",,,,,,,,,,,\n"; });
  check_same(10, rewrite(R"(\.\d{9})", ""), 1);
  for (const char* separator : {",", ";", " | "}) check_same(3, rewrite("  +", separator));
}

TEST_CASE("What is ambiguous is refused with its cause") {
  const std::string header = "HEARTBEAT_RECEIVED_TS;INCOMING_PATH;INCOMING_LAG\n";
  CHECK_THROWS_WITH(diagnose_text(header + "2025-03-04 10:00:00;E ==> R;3,941\n"),
                    mentions("paste:2") && mentions("decimal mark or a thousands separator"));
  CHECK_THAT(diagnose_text(header + "04.03.25 10:00:00,5;E ==> R;3,941\n").staleness->count(), WithinAbs(3.941, 1e-9));

  const std::string two_days = header + "03/04/2025 23:55:00;E ==> R;900\n04/04/2025 00:05:00;E ==> R;600\n";
  CHECK_THROWS_WITH(diagnose_text(two_days), mentions("paste:2") && mentions("3/4/2025 is ambiguous"));
  CHECK(diagnose_text(two_days, {.date_order = io::DateOrder::day_first}).catch_up == 1200s);
  CHECK_THROWS_WITH(diagnose_text(header + "2025-03-04 10:00;E ==> R;5\n"), mentions("has no seconds"));
}

}  // namespace lagline::test::forms
