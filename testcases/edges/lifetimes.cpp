// Constructors and destructors count wherever they run: in temporaries, in members, and inside the library.
#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#define TALLY(Name)                                                                                          \
  struct Name {                                                                                              \
    int *count;                                                                                              \
    explicit Name(int *count) : count(count) {}                                                              \
    int value() const { return 1; }                                                                          \
    ~Name();                                                                                                 \
  }

TALLY(Temporary);
Temporary::~Temporary() { ++*count; } // expect: error omp-missing-reduction
void temporary(int *out, int n) {
  int ended = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) out[i] = Temporary(&ended).value();
}

TALLY(Member);
Member::~Member() { ++*count; } // expect: error omp-missing-reduction
struct Holder {
  Member member;
};
void member(int n) {
  int ended = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    Holder holder{Member(&ended)};
  }
}

TALLY(Deleted);
Deleted::~Deleted() { ++*count; } // expect: error omp-missing-reduction
void deleted(int n) {
  int ended = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) delete new Deleted(&ended);
}

TALLY(Owned);
Owned::~Owned() { ++*count; } // expect: error omp-missing-reduction
void owned(int n) {
  int ended = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    auto one = std::make_unique<Owned>(&ended);
  }
}

TALLY(Kept);
Kept::~Kept() { ++*count; }
void ended_by_their_owners(int *counts, std::vector<std::unique_ptr<Kept>> &kept, int n) {
  int ended = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    const Kept &own = Kept(counts + i);
    if (n < 0 && Kept(&ended).value() > own.value()) continue;
    auto made = std::make_unique<Kept>(&ended);
#pragma omp critical
    kept.push_back(std::move(made));
  }
}

void guard_without_a_name(std::mutex &lock, const double *x, double &sum, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    std::lock_guard<std::mutex>{lock};
    sum += x[i]; // expect: error omp-missing-reduction
  }
}

void guards_that_last(std::mutex &lock, const double *x, double &sum, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    std::lock_guard<std::mutex>{lock}, sum += x[i];
    if (std::lock_guard<std::mutex> guard(lock); x[i] > 0) sum += x[i];
  }
}

struct Numbered {
  static inline int next = 0;
  int id;
  std::string name;
  Numbered(int id, const std::string &name, double = 0) : id(id), name(name) {}
  explicit Numbered(double) : id(next++) {} // expect: error omp-loop-carried-dependence
};

void numbered_as_they_are_made(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    std::vector<Numbered> own;
    own.emplace_back(0.5);
  }
}

void numbered_by_the_loop(int *out, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    auto made = std::make_shared<Numbered>(i, "one");
    out[made->id] = 1;
  }
}

void locked_later(std::mutex &lock, int &count, int n) {
#pragma omp parallel for // verdict: safe-if
  for (int i = 0; i < n; i++) {
    std::unique_lock<std::mutex> guard(lock, std::defer_lock);
    guard.lock();
    count++;
  }
}

template <class T> struct Point {
  T x, y;
  Point(T x, T y) : x(x), y(y) {}
};

void instantiated_by_the_library(std::vector<std::vector<Point<float>>> &lines) {
#pragma omp parallel for // verdict: safe-if
  for (size_t i = 0; i < lines.size(); i++) {
    lines[i].emplace_back(i, 2);
    std::sort(lines[i].begin(), lines[i].end(), [](const auto &a, const auto &b) { return a.x < b.x; });
  }
}
