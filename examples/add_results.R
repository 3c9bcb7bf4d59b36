# Adds the results of `velosplit analyze` to a Seurat object: object <- with_velosplit(object, "results")

# The table's rows in the order of `names`, through whichever of its columns has most of them.
by_name <- function(file, names, keys) {
  header <- colnames(read.csv(file, nrows = 1, check.names = FALSE))
  classes <- ifelse(header %in% c(keys, "group"), "character", NA)
  table <- read.csv(file, colClasses = classes, na.strings = "", check.names = FALSE, encoding = "UTF-8")
  # velosplit guards the names that a spreadsheet would run, and Seurat spells a gene's "_" as "-".
  plain <- function(text) gsub("_", "-", sub("^'([-+=@])", "\\1", text))
  places <- lapply(intersect(keys, header), function(key) {
    exact <- match(names, table[[key]])
    ifelse(is.na(exact), match(plain(names), plain(table[[key]])), exact)
  })
  rows <- places[[which.max(sapply(places, function(own) sum(!is.na(own))))]]
  if (all(is.na(rows))) stop("No ", keys[1], " of the results, such as ", table[1, 1], ", is named like ", names[1])
  found <- table[rows, -1, drop = FALSE]
  dimnames(found) <- list(names, paste0("velosplit_", colnames(found)))
  found
}

# Cells' results go to the metadata, and genes' to the assay's. Those that were not analysed get NA.
with_velosplit <- function(object, folder, assay = SeuratObject::DefaultAssay(object)) {
  cells <- by_name(file.path(folder, "cells.csv"), colnames(object), c("cell", "metadata_cell"))
  genes <- by_name(file.path(folder, "genes.csv"), rownames(object[[assay]]), c("gene", "symbol"))
  object <- SeuratObject::AddMetaData(object, cells)
  object[[assay]] <- SeuratObject::AddMetaData(object[[assay]], genes)
  object
}
