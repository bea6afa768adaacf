#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/temp_folder.h"
#include "tests/support/wait_until.h"

// Drives the real program in a real window, as a user would. Nothing here sleeps for a fixed time: each step waits for
// its condition, and throws if that does not come.
namespace sinew::test {

using Strings = std::vector<std::string>;

/// A program that is killed when this goes, or when the test's process does.
class Process {
public:
    /// Each of `environment` is NAME=VALUE. Standard output and standard error go to `log`.
    Process(const Strings& arguments, const Strings& environment, const std::filesystem::path& log);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Nothing while it runs; -1 if a signal ended it.
    [[nodiscard]] std::optional<int> exit_code();
    int wait();
    void stop(int signal);

private:
    int id_ = 0;
    std::optional<int> exit_code_;
};

struct Box {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
};

/// What the tests read of a line of the trace.
struct TraceFrame {
    double time = 0.0;
    std::string state;
    std::map<std::string, double> weights;
    double forward = 0.0;  ///< The root's z.

    [[nodiscard]] double weight(const std::string& clip) const {
        return weights.contains(clip) ? weights.at(clip) : 0.0;
    }
};

[[nodiscard]] std::vector<TraceFrame> parse_trace(const std::string& text);

/// An X server of its own, with a folder for the viewer's settings and files.
class Desktop {
public:
    Desktop();
    ~Desktop();

    /// Starts the viewer, and waits until it shows its character.
    void launch(const Strings& arguments = {}, const Strings& environment = {});
    void kill_viewer() { viewer_.reset(); }
    [[nodiscard]] int wait_for_exit() { return viewer_->wait(); }

    /// Runs another command of the program to its end. What it printed is then in `folder`, as command.log.
    [[nodiscard]] int run(const Strings& arguments, const Strings& environment = {}) const;

    // Widgets are named as in the viewer's widget map. A name that ends in * stands for any that starts so.
    [[nodiscard]] bool shows(const std::string& widget);
    Box find(const std::string& widget);
    void point_at(const std::string& widget, double across = 0.5);
    void click(const std::string& widget, double across = 0.5);
    void mouse_down();
    void mouse_up();
    void drag(const std::string& from, const std::string& to, double from_across = 0.5, double to_across = 0.5);

    // Keys are named as xdotool names them.
    void key_down(const std::string& key);
    void key_up(const std::string& key);
    void press(const std::string& chord);
    void type(const std::string& text);

    void resize(int width, int height);

    /// Flips between two sizes many times, without waiting for the viewer, as dragging a corner does.
    void shake_size();

    /// Lets the viewer draw a few frames, so that it has seen all that was sent.
    void settle();

    [[nodiscard]] std::string trace_text() const;
    const std::vector<TraceFrame>& frames();
    [[nodiscard]] TraceFrame last_frame();

    /// Both look at every frame since the last input or the last wait, so that they miss nothing however late they run.
    TraceFrame wait_for(const std::string& what, const std::function<bool(const TraceFrame&)>& condition);
    void wait_for_state(const std::string& state);

    TempFolder folder;

private:
    [[nodiscard]] Strings own_environment() const;
    void xdotool(Strings arguments);
    void check_alive();
    [[nodiscard]] std::optional<Box> look_for(const std::string& widget);
    [[nodiscard]] long frame_number();

    std::optional<Process> server_;
    std::string display_;
    std::optional<Process> viewer_;
    std::vector<TraceFrame> frames_;
    std::size_t bytes_read_ = 0;
    std::size_t first_unseen_ = 0;
};

}  // namespace sinew::test
