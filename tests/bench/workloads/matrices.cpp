// Eigen solving small systems.
#include <eigen3/Eigen/Core>
#include <eigen3/Eigen/LU>

static volatile double sink;

extern "C" void workload(long rounds) {
  Eigen::Matrix<double, 6, 6> matrix;
  Eigen::Matrix<double, 6, 1> vector = Eigen::Matrix<double, 6, 1>::Ones();
  for (int i = 0; i < 36; ++i) matrix(i) = i * 7919 % 101;
  for (long i = 0; i < rounds * 10; ++i)
    vector =
        (matrix.transpose() * matrix + vector * vector.transpose()).partialPivLu().solve(vector).normalized();
  sink = vector.sum();
}
