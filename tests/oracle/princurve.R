# Fits each lineage with princurve, from its default start and from the tree's path, and prints how far ours agrees.
library(princurve)
table <- read.csv(commandArgs(trailingOnly = TRUE)[1])
scores <- as.matrix(table[grep("^pc", names(table))])
agreement <- sapply(split(seq_len(nrow(table)), table$lineage), function(rows) {
  cells <- scores[rows, ]
  path <- rowsum(cells, table$stop[rows]) / as.vector(table(table$stop[rows]))
  spearman <- function(curve) abs(cor(curve$lambda, table$time[rows], method = "spearman"))
  c(spearman(principal_curve(cells, start = path)), spearman(principal_curve(cells)))
})
cat(sprintf('{"from_path": [%s], "from_default": [%s]}\n', toString(agreement[1, ]), toString(agreement[2, ])))
