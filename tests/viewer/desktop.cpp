#include "tests/viewer/desktop.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include "anim/platform/folders.h"

namespace sinew::test {
namespace {

std::string program() {
    return (executable_path().parent_path() / "sinew").string();
}

Strings joined(Strings first, const Strings& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace

Process::Process(const Strings& arguments, const Strings& environment, const std::filesystem::path& log) {
    Strings words = joined(joined({"env"}, environment), arguments);
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    const std::filesystem::path folder = log.parent_path();
    const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

    id_ = fork();
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        if (chdir(folder.c_str()) == 0) execvp("env", pointers.data());
        _exit(127);
    }
    close(output);
    if (id_ < 0) throw std::runtime_error("cannot start " + arguments.front());
}

Process::~Process() {
    stop(SIGKILL);
}

void Process::stop(int signal) {
    if (exit_code()) return;
    kill(id_, signal);
    exit_code_ = -1;
    waitpid(id_, nullptr, 0);
}

std::optional<int> Process::exit_code() {
    int status = 0;
    if (!exit_code_ && waitpid(id_, &status, WNOHANG) == id_) exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return exit_code_;
}

int Process::wait() {
    wait_until("a program to end", [&] { return exit_code().has_value(); });
    return *exit_code_;
}

std::vector<TraceFrame> parse_trace(const std::string& text) {
    std::vector<TraceFrame> frames;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        // The joints are most of a line, and slow to parse.
        const nlohmann::json frame = nlohmann::json::parse(line.substr(0, line.rfind(", \"joints\": ")) + "}");
        frames.push_back({frame.at("time"), frame.at("state"), frame.at("weights"), frame.at("root").at(2)});
    }
    return frames;
}

Desktop::Desktop() {
    // Xvfb picks a free display, and prints its number once it is ready. With -r, a slow tap does not repeat.
    server_.emplace(
        Strings{"Xvfb", "-displayfd", "1", "-screen", "0", "2560x1440x24", "-nolisten", "tcp", "-noreset", "-r"},
        Strings{}, folder / "server.log");
    wait_until("Xvfb", [&] {
        if (server_->exit_code()) throw std::runtime_error("Xvfb did not start: " + folder.read("server.log"));
        std::istringstream lines(folder.read("server.log"));
        for (std::string line; std::getline(lines, line) && !lines.eof();) {
            if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos)
                display_ = "DISPLAY=:" + line;
        }
        return !display_.empty();
    });
}

Desktop::~Desktop() {
    viewer_.reset();
    if (server_) server_->stop(SIGTERM);  // So that it removes its socket.
}

Strings Desktop::own_environment() const {
    return {display_,
            "WAYLAND_DISPLAY=",
            "SINEW_UI_SCALE=1",
            "XDG_CONFIG_HOME=" + (folder / "config").string(),
            "XDG_STATE_HOME=" + (folder / "state").string(),
            "SINEW_WIDGET_MAP=" + (folder / "widgets.txt").string()};
}

void Desktop::launch(const Strings& arguments, const Strings& environment) {
    viewer_.reset();
    std::filesystem::remove(folder / "widgets.txt");
    std::filesystem::remove(folder / "live.jsonl");
    frames_.clear();
    bytes_read_ = 0;
    first_unseen_ = 0;
    viewer_.emplace(joined({program(), "--trace", "live.jsonl"}, arguments), joined(own_environment(), environment),
                    folder / "viewer.log");
    point_at("Viewport/Picture", 0.1);
}

int Desktop::run(const Strings& arguments, const Strings& environment) const {
    return Process(joined({program()}, arguments), joined(own_environment(), environment), folder / "command.log")
        .wait();
}

void Desktop::check_alive() {
    if (viewer_->exit_code()) throw std::runtime_error("the viewer ended: " + folder.read("viewer.log"));
}

long Desktop::frame_number() {
    return std::atol(folder.read("widgets.txt").c_str());
}

void Desktop::settle() {
    const long start = frame_number();
    wait_until("the next frames", [&] { return viewer_->exit_code() || frame_number() >= start + 4; });
}

void Desktop::xdotool(Strings arguments) {
    check_alive();
    first_unseen_ = frames().size();
    arguments.insert(arguments.begin(), "xdotool");
    if (Process(arguments, {display_}, folder / "xdotool.log").wait() != 0) {
        throw std::runtime_error("xdotool failed: " + folder.read("xdotool.log"));
    }
    settle();
}

std::optional<Box> Desktop::look_for(const std::string& widget) {
    check_alive();
    std::istringstream lines(folder.read("widgets.txt"));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        Box box;
        std::string name;
        if (!std::getline(words >> box.left >> box.top >> box.right >> box.bottom >> std::ws, name)) continue;
        if (widget.ends_with('*') ? name.starts_with(widget.substr(0, widget.size() - 1)) : name == widget) return box;
    }
    return std::nullopt;
}

bool Desktop::shows(const std::string& widget) {
    return look_for(widget).has_value();
}

Box Desktop::find(const std::string& widget) {
    std::optional<Box> box;
    wait_until(widget, [&] { return (box = look_for(widget)).has_value(); });
    return *box;
}

void Desktop::point_at(const std::string& widget, double across) {
    // With no window manager, the window lies at the screen's top left.
    const Box box = find(widget);
    xdotool({"mousemove", std::to_string(box.left + static_cast<int>((box.right - box.left) * across)),
             std::to_string((box.top + box.bottom) / 2)});
}

void Desktop::click(const std::string& widget, double across) {
    point_at(widget, across);
    mouse_down();
    mouse_up();
}

void Desktop::mouse_down() {
    xdotool({"mousedown", "1"});
}

void Desktop::mouse_up() {
    xdotool({"mouseup", "1"});
}

void Desktop::drag(const std::string& from, const std::string& to, double from_across, double to_across) {
    point_at(from, from_across);
    mouse_down();
    point_at(to, to_across);
    mouse_up();
}

void Desktop::key_down(const std::string& key) {
    xdotool({"keydown", key});
}

void Desktop::key_up(const std::string& key) {
    xdotool({"keyup", key});
}

void Desktop::press(const std::string& chord) {
    xdotool({"key", chord});
    settle();  // Each key of a chord is let go on a frame of its own.
}

void Desktop::type(const std::string& text) {
    find("Keyboard/Typing");
    xdotool({"type", text});
}

void Desktop::resize(int width, int height) {
    xdotool({"search", "--class", "Sinew", "windowsize", std::to_string(width), std::to_string(height)});
}

void Desktop::shake_size() {
    Strings words{"search", "--class", "Sinew"};
    for (int count = 0; count < 2000; ++count)
        words.insert(words.end(), {"windowsize", "1", "1", "windowsize", "300", "200"});
    xdotool(words);
}

std::string Desktop::trace_text() const {
    const std::string text = folder.read("live.jsonl");
    return text.substr(0, text.rfind('\n') + 1);
}

const std::vector<TraceFrame>& Desktop::frames() {
    std::ifstream file(folder / "live.jsonl");
    file.seekg(static_cast<std::streamoff>(bytes_read_));
    for (std::string line; std::getline(file, line) && !file.eof(); bytes_read_ += line.size() + 1) {
        frames_.push_back(parse_trace(line).front());
    }
    return frames_;
}

TraceFrame Desktop::last_frame() {
    return frames().empty() ? TraceFrame{} : frames_.back();
}

TraceFrame Desktop::wait_for(const std::string& what, const std::function<bool(const TraceFrame&)>& condition) {
    wait_until(what, [&] {
        check_alive();
        for (frames(); first_unseen_ < frames_.size(); ++first_unseen_) {
            if (condition(frames_[first_unseen_])) return true;
        }
        return false;
    });
    return frames_[first_unseen_];
}

void Desktop::wait_for_state(const std::string& state) {
    wait_for("the state " + state, [&](const TraceFrame& frame) { return frame.state == state; });
}

}  // namespace sinew::test
