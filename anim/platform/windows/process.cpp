#include "anim/platform/process.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include <fmt/core.h>

#include "anim/platform/windows/handle.h"
#include "sinew/error.h"

#include <psapi.h>  // After windows.h.

namespace sinew {
namespace {

constexpr DWORD pipe_bytes = 1 << 20;

DWORD at_most_a_pipeful(std::size_t bytes) {
    return static_cast<DWORD>(std::min<std::size_t>(bytes, pipe_bytes));
}

/// Quoted as the C runtime splits it: backslashes count double only before a quote.
std::wstring command_line(const std::vector<std::string>& arguments) {
    std::wstring line;
    for (const std::string& argument : arguments) {
        std::size_t backslashes = 0;
        line += L'"';
        const std::filesystem::path wide(argument);
        for (const wchar_t letter : wide.native()) {
            if (letter == L'"') line.append(backslashes + 1, L'\\');
            backslashes = letter == L'\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, L'\\').append(L"\" ");
    }
    return line;
}

Handle open_for_child(const wchar_t* name) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return owned(::CreateFileW(name, GENERIC_READ | GENERIC_WRITE, share_all, &inherited, OPEN_EXISTING, 0, nullptr));
}

/// Null if this program has none.
Handle errors_for_child() {
    HANDLE copy = nullptr;
    ::DuplicateHandle(::GetCurrentProcess(), ::GetStdHandle(STD_ERROR_HANDLE), ::GetCurrentProcess(), &copy, 0, TRUE,
                      DUPLICATE_SAME_ACCESS);
    return owned(copy);
}

/// Starts it suspended. It inherits only its three streams: another helper's pipe would keep that one from closing.
std::error_code start(std::wstring line, std::array<HANDLE, 3> streams, PROCESS_INFORMATION& started) {
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::byte> room(size);
    STARTUPINFOEXW startup{};
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
    ::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(),
                                sizeof streams, nullptr, nullptr);
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = streams[0];
    startup.StartupInfo.hStdOutput = streams[1];
    startup.StartupInfo.hStdError = streams[2];
    const DWORD flags =
        EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | (::GetConsoleCP() != 0 ? 0 : DETACHED_PROCESS);
    const bool has_started = ::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, flags, nullptr, nullptr,
                                              &startup.StartupInfo, &started);
    const std::error_code error = has_started ? std::error_code() : last_windows_error();
    ::DeleteProcThreadAttributeList(startup.lpAttributeList);
    return error;
}

LONG WINAPI end_quietly(EXCEPTION_POINTERS* fault) {
    ::TerminateProcess(::GetCurrentProcess(), fault->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

struct Process::Handles {
    Handle pipe;
    Handle transfer_done = owned(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
    Handle job = owned(::CreateJobObjectW(nullptr, nullptr));  ///< Its closing ends the program, however this one ends.
    Handle process;
};

Process::Process(const std::vector<std::string>& arguments, const std::filesystem::path& output)
    : handles_(std::make_unique<Handles>()) {
    // Only a named pipe goes both ways, and can be read with a time limit.
    static std::atomic<unsigned> pipes = 0;
    const std::wstring name =
        LR"(\\.\pipe\sinew-)" + std::to_wstring(::GetCurrentProcessId()) + L"-" + std::to_wstring(pipes++);
    handles_->pipe = owned(::CreateNamedPipeW(name.c_str(),
                                              PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                              PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_bytes, pipe_bytes, 0, nullptr));
    const Handle input = handles_->pipe ? open_for_child(name.c_str()) : nullptr;
    if (!input) throw MachineError("cannot open a pipe to " + arguments.at(0) + ": " + last_windows_error().message());
    const Handle written = open_for_child(output.empty() ? L"NUL" : output.c_str());
    Handle errors = output.empty() ? nullptr : errors_for_child();
    if (!errors) errors = open_for_child(L"NUL");

    PROCESS_INFORMATION started{};
    if (const std::error_code error =
            start(command_line(arguments), {input.get(), written.get(), errors.get()}, started)) {
        throw MachineError("cannot run " + arguments.at(0) + ": " +
                           (error == std::errc::no_such_file_or_directory ? "it is not installed" : error.message()));
    }
    handles_->process = owned(started.hProcess);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    ::SetInformationJobObject(handles_->job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    ::AssignProcessToJobObject(handles_->job.get(), started.hProcess);
    ::ResumeThread(owned(started.hThread).get());
}

Process::~Process() {
    kill();
}

std::string Process::name_for(const std::filesystem::path& output) {
    return output.string();
}

bool Process::write(std::span<const std::byte> bytes) {
    HANDLE pipe = handles_->pipe.get();
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        OVERLAPPED transfer{};
        transfer.hEvent = handles_->transfer_done.get();
        if (!::WriteFile(pipe, bytes.data(), at_most_a_pipeful(bytes.size()), nullptr, &transfer) &&
            ::GetLastError() != ERROR_IO_PENDING)
            return false;
        if (!::GetOverlappedResult(pipe, &transfer, &count, TRUE)) return false;
    }
    return true;
}

std::optional<std::size_t> Process::read(std::span<std::byte> bytes, int milliseconds) {
    HANDLE pipe = handles_->pipe.get();
    OVERLAPPED transfer{};
    transfer.hEvent = handles_->transfer_done.get();
    if (!::ReadFile(pipe, bytes.data(), at_most_a_pipeful(bytes.size()), nullptr, &transfer)) {
        if (::GetLastError() != ERROR_IO_PENDING) return std::nullopt;
        if (::WaitForSingleObject(transfer.hEvent, milliseconds) == WAIT_TIMEOUT) ::CancelIoEx(pipe, &transfer);
    }
    DWORD count = 0;
    if (::GetOverlappedResult(pipe, &transfer, &count, TRUE) || ::GetLastError() == ERROR_OPERATION_ABORTED)
        return count;
    return std::nullopt;
}

std::size_t Process::resident_bytes() const {
    PROCESS_MEMORY_COUNTERS memory{};
    ::K32GetProcessMemoryInfo(handles_->process.get(), &memory, sizeof memory);
    return memory.WorkingSetSize;
}

double Process::processor_seconds() const {
    FILETIME created{}, ended{}, kernel{}, user{};
    ::GetProcessTimes(handles_->process.get(), &created, &ended, &kernel, &user);
    const auto seconds = [](const FILETIME& time) {
        return 1e-7 * static_cast<double>(std::uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime);
    };
    return seconds(kernel) + seconds(user);
}

Process::Exit Process::wait() {
    const Handle process = std::move(handles_->process);
    if (!process) return {};
    handles_->pipe.reset();
    ::WaitForSingleObject(process.get(), INFINITE);
    DWORD code = 0;
    ::GetExitCodeProcess(process.get(), &code);
    return code >> 30 == 3 ? Exit{1, fmt::format("fault {:#x}", code)} : Exit{static_cast<int>(code)};
}

Process::Exit Process::kill() {
    if (handles_->process) ::TerminateProcess(handles_->process.get(), 1);
    return wait();
}

void parent::follow() {
    ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    ::SetUnhandledExceptionFilter(end_quietly);
}

bool parent::read(std::span<std::byte> bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        if (!::ReadFile(::GetStdHandle(STD_INPUT_HANDLE), bytes.data(), at_most_a_pipeful(bytes.size()), &count,
                        nullptr) ||
            count == 0)
            return false;
    }
    return true;
}

bool parent::write(std::span<const std::byte> bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        if (!::WriteFile(::GetStdHandle(STD_INPUT_HANDLE), bytes.data(), at_most_a_pipeful(bytes.size()), &count,
                         nullptr))
            return false;
    }
    return true;
}

}  // namespace sinew
