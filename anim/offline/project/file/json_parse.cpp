#include <algorithm>
#include <cctype>
#include <iterator>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "project/file/json_tree.h"
#include "sinew/limits.h"
#include "sinew/spec.h"

namespace sinew {
namespace {

constexpr std::size_t max_values = 1'000'000;

struct Comment {
    int line = 0;
    std::string text;
};

/// Rewrites hand-written JSON as strict JSON with the same line breaks, and sets its comments aside.
class Tidier {
public:
    explicit Tidier(std::string_view text) : rest_(text) {
        while (!rest_.empty()) {
            if (rest_.front() == '"') {
                copy_string();
            } else if (rest_.starts_with("//")) {
                take_comment(std::min(rest_.find_first_of("\r\n"), rest_.size()));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == std::string_view::npos) throw SpecError({line_}, "this comment is never closed");
                take_comment(end + 2);
            } else {
                copy_punctuation();
            }
        }
    }

    std::string strict;
    std::vector<Comment> comments;

private:
    void copy(std::size_t count) {
        strict += rest_.substr(0, count);
        rest_.remove_prefix(std::min(count, rest_.size()));
    }

    [[nodiscard]] bool at_escape() const {
        if (rest_.size() < 2) return false;
        if (rest_[1] != 'u') return std::string_view("\"\\/bfnrt").find(rest_[1]) != std::string_view::npos;
        return rest_.size() >= 6 && std::all_of(rest_.begin() + 2, rest_.begin() + 6,
                                                [](unsigned char digit) { return std::isxdigit(digit); });
    }

    void copy_string() {
        copy(1);
        while (!rest_.starts_with('"')) {
            if (rest_.empty() || rest_.front() == '\n' || rest_.front() == '\r') {
                throw SpecError({line_}, "a string is not closed on this line");
            }
            if (rest_.starts_with("\\u0000")) throw SpecError({line_}, "a string may not hold a zero character");
            const bool escapes = rest_.front() == '\\' && at_escape();
            if (rest_.front() == '\\' && !escapes) strict += '\\';
            copy(escapes ? 2 : 1);
        }
        copy(1);
        comma_ = std::string::npos;
    }

    void take_comment(std::size_t length) {
        std::string text(rest_.substr(0, length));
        rest_.remove_prefix(length);
        std::erase(text, '\r');
        const auto breaks = static_cast<int>(std::ranges::count(text, '\n'));
        strict.append(breaks, '\n') += ' ';
        if (comments.size() < max_values) comments.push_back({line_, std::move(text)});
        line_ += breaks;
    }

    void copy_punctuation() {
        const unsigned char letter = rest_.front();
        if (letter == '\n') ++line_;
        if ((letter == ']' || letter == '}') && comma_ != std::string::npos) strict[comma_] = ' ';
        if (!std::isspace(letter)) comma_ = letter == ',' ? strict.size() : std::string::npos;
        copy(1);
    }

    std::string_view rest_;
    int line_ = 1;
    std::size_t comma_ = std::string::npos;  ///< In `strict`, while nothing but space has followed it.
};

struct Position {
    int line = 1;
    int token_line = 1;  ///< Of the last letter that was not space: the parser looks one past a number.
};

/// Lets the tree builder see how far the parser has read.
struct CountingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    Position* position;

    const char& operator*() const { return *at; }
    bool operator==(const CountingIterator& other) const { return at == other.at; }
    CountingIterator& operator++() {
        if (*at == '\n') ++position->line;
        if (!std::isspace(static_cast<unsigned char>(*at))) position->token_line = position->line;
        ++at;
        return *this;
    }
};

/// The parser's message, without its code and its own idea of the position.
std::string plain_cause(std::string_view message) {
    std::size_t start = message.find(" - ");
    start = start == std::string_view::npos ? message.find("] ") + 2 : start + 3;
    message.remove_prefix(start);
    std::string cause(message.substr(0, message.find("; last read")));
    if (cause.starts_with("unexpected") && !cause.starts_with("unexpected end")) cause += "; is a comma missing?";
    if (cause == "invalid literal") cause = "a word must be in double quotes, unless it is true, false or null";
    return "not valid JSON: " + cause;
}

/// Receives the parser's events.
class TreeBuilder {
public:
    explicit TreeBuilder(std::vector<Comment> comments) : comments_(std::move(comments)) {}

    bool null() { return add({}); }
    bool boolean(bool value) { return add(Json::boolean(value)); }
    bool number_integer(std::int64_t value) { return add_number(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) { return add_number(std::to_string(value)); }
    bool number_float(double, std::string text) {
        // Before 3.12, the parser spells the point as the locale that the host program has set.
        std::replace(text.begin(), text.end(), ',', '.');
        return add_number(std::move(text));
    }
    bool string(std::string& value) { return add(Json::string(std::move(value))); }
    bool binary(nlohmann::json::binary_t&) { return false; }
    bool start_object(std::size_t) { return open(Json::object()); }
    bool start_array(std::size_t) { return open(Json::array()); }
    bool key(std::string& name) {
        key_ = std::move(name);
        return true;
    }
    bool end_object() {
        refuse_repeats(*open_.back());
        return end_array();
    }
    bool end_array() {
        open_.pop_back();
        return true;
    }
    bool parse_error(std::size_t, const std::string&, const std::exception& error) const {
        throw SpecError({position.token_line}, plain_cause(error.what()));
    }

    Json finish() {
        attach_comments(root_, position.line);
        return std::move(root_);
    }

    Position position;

private:
    static void refuse_repeats(const Json& object) {
        std::vector<std::pair<std::string_view, int>> keys;
        keys.reserve(object.items.size());
        for (const Json& member : object.items) keys.emplace_back(member.key, member.line);
        std::ranges::sort(keys);
        for (std::size_t i = 1; i < keys.size(); ++i) {
            if (keys[i].first != keys[i - 1].first) continue;
            throw SpecError({keys[i].second},
                            fmt::format("\"{}\" was already given on line {}", keys[i].first, keys[i - 1].second));
        }
    }

    void attach_comments(Json& value, int last_line) {
        for (; next_comment_ < comments_.size() && comments_[next_comment_].line <= last_line; ++next_comment_) {
            value.comment += comments_[next_comment_].text + '\n';
        }
    }

    bool add_number(std::string text) { return add({.kind = Json::Kind::number, .text = std::move(text)}); }

    bool add(Json value) {
        value.line = position.token_line;
        if (++values_ > max_values) {
            throw SpecError({value.line}, fmt::format("it is past the limit of {} values", max_values));
        }
        value.key = std::exchange(key_, {});
        attach_comments(value, value.line);
        (open_.empty() ? root_ : open_.back()->items.emplace_back()) = std::move(value);
        return true;
    }

    bool open(Json value) {
        if (std::ssize(open_) >= limits::character_file_depth) {
            throw SpecError({position.token_line},
                            fmt::format("it is nested past the limit of {} deep", limits::character_file_depth));
        }
        add(std::move(value));
        open_.push_back(open_.empty() ? &root_ : &open_.back()->items.back());
        return true;
    }

    Json root_;
    std::vector<Json*> open_;
    std::string key_;
    std::vector<Comment> comments_;
    std::size_t next_comment_ = 0;
    std::size_t values_ = 0;
};

}  // namespace

Json parse_json(std::string_view text) {
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw SpecError({1}, "it is empty");

    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        const auto breaks = static_cast<int>(std::ranges::count(text.substr(0, zero), '\n'));
        throw SpecError({1 + breaks}, "it holds a zero byte; a character file is UTF-8 text");
    }

    Tidier tidied(text);
    TreeBuilder builder(std::move(tidied.comments));
    const char* first = tidied.strict.data();
    nlohmann::json::sax_parse(CountingIterator{first, &builder.position},
                              CountingIterator{first + tidied.strict.size(), &builder.position}, &builder);
    return builder.finish();
}

}  // namespace sinew
