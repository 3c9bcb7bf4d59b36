#pragma once

namespace velosplit {

/// log10 of the two-sided p-value of a correlation, by Student's t. It stays finite where the p-value underflows.
double correlation_log10_p(double correlation, double degrees_of_freedom);

/// The 97.5th percentile of Student's t.
double student_975(double degrees_of_freedom);

}  // namespace velosplit
