# Prints what R itself finds in a Seurat object, after adding any results to it.
suppressMessages(library(SeuratObject))
arguments <- commandArgs(trailingOnly = TRUE)
object <- if (endsWith(arguments[1], ".rda")) get(load(arguments[1])[1]) else readRDS(arguments[1])
before <- object
if (length(arguments) > 1) {
  source(arguments[2])
  object <- with_velosplit(object, arguments[3])
}
counts <- function(name) {
  assay <- object[[name]]
  if (inherits(assay, "Assay5")) assay <- JoinLayers(assay)
  as.vector(as.matrix(LayerData(assay, "counts")[, colnames(object)]))
}
layers <- intersect(c("spliced", "unspliced"), names(object@assays))
found <- list(
  cells = rownames(object@meta.data),
  genes = rownames(object@assays[[1]]),
  ident = as.character(object@active.ident),
  columns = lapply(object@meta.data, as.vector),
  reductions = lapply(object@reductions, function(own) unname(own@cell.embeddings)),
  counts = sapply(layers, counts, simplify = FALSE)
)
if (length(arguments) > 1) {
  found$gene_columns <- as.list(object[[DefaultAssay(object)]][[]])
  found$kept <- identical(before@meta.data, object@meta.data[colnames(before@meta.data)]) &&
    identical(before@reductions, object@reductions)
}
cat(jsonlite::toJSON(found, digits = NA, na = "null"), "\n")
