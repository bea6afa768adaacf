#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "sinew/project.h"

namespace sinew::bench {

/// The results are a table. Google Benchmark takes the timings, in rounds that go through every row.
class Suite {
public:
    using Work = std::function<void()>;
    enum class Clock { thread, wall };

    /// Only rows whose names contain one of `filters` are kept; all are, if there is none.
    explicit Suite(std::vector<std::string> filters) : filters_(std::move(filters)) {}

    [[nodiscard]] bool wants(const std::string& row) const;

    /// Reported as `<column>_ns`, for each of `items`. `prepare` runs once, untimed, and gives the work to time.
    void time(const std::string& row, const std::string& column, std::size_t items, std::function<Work()> prepare,
              Clock clock = Clock::thread);

    /// Anything that is not a time. The field's name ends in its unit.
    void note(const std::string& row, const std::string& field, double value);

    void run(int repetitions);
    void print_json() const;
    void print_table() const;

private:
    struct Row {
        std::string name;
        std::vector<std::pair<std::string, double>> fields;
    };

    std::vector<std::string> filters_;
    std::vector<Row> rows_;
};

/// What the benchmarks were given.
struct Subject {
    std::vector<std::filesystem::path> inputs;
    Project project;
};

void add_frames(Suite& suite, const Subject& subject);
void add_compression(Suite& suite, const Subject& subject);
void add_drawing(Suite& suite, const Subject& subject);
void add_growth(Suite& suite, const Subject& subject);
void add_loading(Suite& suite, const Subject& subject);
void add_matching(Suite& suite, const Subject& subject);
void add_recording(Suite& suite, const Subject& subject);

}  // namespace sinew::bench
