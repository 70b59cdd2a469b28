// Hangs in the way that its argument names.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <string_view>
#include <thread>
#include <vector>

namespace {

std::mutex accounts, ledger, queue;
std::shared_mutex table;
std::condition_variable work;
std::atomic<int> arrived;

void meet() {
  for (++arrived; arrived < 2;) usleep(1000);
}

void transfer() {
  const std::lock_guard first(accounts);
  meet();
  const std::lock_guard second(ledger);
}

void audit() {
  const std::lock_guard first(ledger);
  meet();
  const std::lock_guard second(accounts);
}

void idle() {
  std::unique_lock lock(queue);
  work.wait(lock, [] { return false; });
}

void read_table() { const std::shared_lock lock(table); }
void forget_to_unlock() { accounts.lock(); }

void spin() {
  while (arrived == 0) continue;
}

void read_pipe() {
  int ends[2];
  char byte = 0;
  if (pipe(ends) == 0) arrived = static_cast<int>(read(ends[0], &byte, 1));
}

}  // namespace

// Never called. It takes the address of std::thread::join, so the linker routes every join another way.
int unused() {
  return std::async([] { return 1; }).get();
}

int main(int, char** words) {
  const std::string_view way = words[1];
  if (way == "deadlock") {
    std::vector<std::thread> threads;
    for (const auto start : {idle, idle, idle, transfer, audit}) threads.emplace_back(start);
    threads.back().join();
  }
  if (way == "twice") forget_to_unlock();
  if (way == "abandoned") std::thread(forget_to_unlock).join();
  if (way == "twice" || way == "abandoned") accounts.lock();
  if (way == "join") {
    const std::unique_lock lock(table);
    std::thread(read_table).join();
  }
  if (way == "spin") spin();
  if (way == "poll") meet();
  if (way == "child" && fork() == 0) read_pipe();
  wait(nullptr);
}
