// OpenACC in classes and templates.
#include <algorithm>
#include <vector>

template <class T> class Field {
public:
  explicit Field(int n) : size_(n), data_(new T[n]) {
#pragma acc enter data copyin(this[0:1]) create(data_[0:n])
  }
  ~Field() {
#pragma acc exit data delete(data_[0:size_], this[0:1])
    delete[] data_;
  }
  void fill(T value) {
#pragma acc parallel loop present(data_[0:size_])
    for (int i = 0; i < size_; ++i) data_[i] = value;
  }
  T largest() const {
    T best = 0;
#pragma acc parallel loop reduction(max : best) default(present)
    for (int i = 0; i < size_; ++i) best = std::max(best, data_[i]);
    return best;
  }

private:
  int size_;
  T *data_;
};

template <class T> void never_instantiated(T *x, int n) {
  T t;
#pragma acc parallel loop copy(x[0:n])
  for (int i = 0; i < n; ++i) {
    t = x[i];
    x[i] = t + t;
  }
}

int main() {
  Field<double> field(1000);
  field.fill(2);
  std::vector<float> v(100);
  float *p = v.data();
#pragma acc parallel loop copy(p[0:v.size()])
  for (std::size_t i = 0; i < v.size(); ++i) p[i] += 1;
  return field.largest() > p[3];
}
