#include "bench/suite.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

namespace sinew::bench {
namespace {

constexpr double seconds_per_repetition = 0.04;

/// Collects each benchmark's nanoseconds for an item.
class Collector final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context&) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.run_type != Run::RT_Iteration) continue;
            const double time = run.run_name.time_type.empty() ? run.GetAdjustedCPUTime() : run.GetAdjustedRealTime();
            times[run.run_name.function_name].push_back(time / run.counters.at("items"));
        }
    }

    std::map<std::string, std::vector<double>> times;
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

template <class Fields>
double value_of(const Fields& fields, std::string_view name) {
    const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
    return found == fields.end() ? NAN : found->second;
}

}  // namespace

bool Suite::wants(const std::string& row) const {
    return filters_.empty() || std::ranges::any_of(filters_, [&row](const std::string& part) {
               return row.find(part) != std::string::npos;
           });
}

void Suite::note(const std::string& row, const std::string& field, double value) {
    if (!wants(row)) return;
    auto found = std::ranges::find(rows_, row, &Row::name);
    auto& fields = (found == rows_.end() ? rows_.emplace_back(Row{row}) : *found).fields;
    const auto known = std::ranges::find(fields, field, &std::pair<std::string, double>::first);
    (known == fields.end() ? fields.emplace_back(field, 0.0) : *known).second = value;
}

void Suite::time(const std::string& row, const std::string& column, std::size_t items, std::function<Work()> prepare,
                 Clock clock) {
    if (!wants(row)) return;
    note(row, column + "_ns", NAN);
    const auto body = [prepare = std::move(prepare), items, kept = std::make_shared<Work>()](benchmark::State& state) {
        if (!*kept) *kept = prepare();
        const Work& work = *kept;
        work();  // Another benchmark has had the caches.
        for ([[maybe_unused]] const auto iteration : state) work();
        state.counters["items"] = static_cast<double>(items);
    };
    auto* added =
        benchmark::RegisterBenchmark((row + "|" + column + "_ns").c_str(), body)->MinTime(seconds_per_repetition);
    if (clock == Clock::wall) added->UseRealTime();
}

void Suite::run(int repetitions) {
    std::string program = "sinew_bench";
    std::array arguments{program.data()};
    int count = arguments.size();
    benchmark::Initialize(&count, arguments.data());

    // A shared machine changes speed from second to second. So each round times a row's columns one after another,
    // and a column is measured against the row's first within each round.
    Collector collector;
    for (int round = 0; round < repetitions; ++round) {
        if (benchmark::RunSpecifiedBenchmarks(&collector) == 0) break;
    }
    benchmark::ClearRegisteredBenchmarks();
    for (Row& row : rows_) {
        const std::vector<double>* first = nullptr;
        for (auto& [field, value] : row.fields) {
            const auto found = collector.times.find(row.name + "|" + field);
            if (found == collector.times.end()) continue;
            if (first == nullptr) first = &found->second;
            std::vector<double> ratios = found->second;
            for (std::size_t round = 0; round < ratios.size(); ++round) ratios[round] /= first->at(round);
            value = median(*first) * median(ratios);
        }
    }
}

void Suite::print_json() const {
    const char* separator = "[";
    for (Row row : rows_) {
        for (const char* always : {"sinew_ns", "baseline_ns", "ozz_ns"}) {
            if (std::isnan(value_of(row.fields, always))) row.fields.emplace_back(always, NAN);
        }
        fmt::print("{}\n  {{\"name\": \"{}\"", std::exchange(separator, ","), row.name);
        for (const auto& [field, value] : row.fields) {
            fmt::print(", \"{}\": {}", field, std::isfinite(value) ? fmt::format("{:.6g}", value) : "null");
        }
        fmt::print("}}");
    }
    fmt::print("{}\n]\n", rows_.empty() ? "[" : "");
}

void Suite::print_table() const {
    for (const Row& row : rows_) {
        fmt::print("{:<18}", row.name);
        for (const auto& [field, value] : row.fields) {
            const std::size_t unit = field.rfind('_');
            const double ours = value_of(row.fields, "sinew" + field.substr(unit));
            fmt::print("  {} {:.{}f} {}", field.substr(0, unit), value, value < 10.0 ? 3 : 0, field.substr(unit + 1));
            if (!field.starts_with("sinew_") && ours > 0.0) fmt::print(" ({:.2f}x)", value / ours);
        }
        fmt::print("\n");
    }
}

}  // namespace sinew::bench
