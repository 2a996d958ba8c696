seize_library(cdcl seize_support cadical::cadical)
