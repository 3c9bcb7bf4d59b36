# Fits each lineage with princurve from the tree's path, and prints how far ours agrees. A curve depends on its start,
# so for scale it also prints how far princurve agrees with itself when it starts from the first component.
library(princurve)
table <- read.csv(commandArgs(trailingOnly = TRUE)[1])
scores <- as.matrix(table[grep("^pc", names(table))])
agreement <- sapply(split(seq_len(nrow(table)), table$lineage), function(rows) {
  cells <- scores[rows, ]
  path <- rowsum(cells, table$stop[rows]) / as.vector(table(table$stop[rows]))
  spearman <- function(a, b) abs(cor(a, b, method = "spearman"))
  from_path <- principal_curve(cells, start = path)$lambda
  c(spearman(from_path, table$time[rows]), spearman(from_path, principal_curve(cells)$lambda))
})
cat(sprintf('{"ours": [%s], "own_default_start": [%s]}\n', toString(agreement[1, ]), toString(agreement[2, ])))
