#include "ops/windows/transpose.h"

#include "primitives/strided_copy/tensor_copy.h"

namespace tensorlane::windows {
namespace {

// The non-negative input axis of each output axis.
Expected<Dims> ResolvePermutation(int rank, const std::optional<Dims>& perm) {
  Dims axes;
  uint32_t used_axes = 0;
  for (int i = 0; i < rank && (!perm || perm->size() == rank); ++i) {
    int64_t axis = perm ? (*perm)[i] : rank - 1 - i;
    if (axis < 0) axis += rank;
    if (axis < 0 || axis >= rank || (used_axes >> axis & 1)) break;
    used_axes |= 1U << axis;
    axes.push_back(axis);
  }
  if (perm) {
    TL_REQUIRE(perm->size() == rank && axes.size() == rank,
               "perm must name each axis of a tensor of rank {} once, received {}", rank, *perm);
  }
  return axes;
}

}  // namespace

Status Transpose(const Source& x, const std::optional<Dims>& perm, Sink y) {
  const int rank = x.shape().size();
  TL_ASSIGN_OR_RETURN(axes, ResolvePermutation(rank, perm));
  Dims shape;
  for (const int64_t axis : axes) shape.push_back(x.shape()[static_cast<int>(axis)]);
  TL_TRY(y.Open(x.dtype(), shape));
  if (y.count() == 0) return {};
  StridedLayout view;
  for (int i = 0; i < rank; ++i) {
    view.AppendAxis(shape[i], x.shape().Product(static_cast<int>(axes[i]) + 1, rank), shape.Product(i + 1, rank));
  }
  CopyView(x, 0, view, y);
  return {};
}

}  // namespace tensorlane::windows
