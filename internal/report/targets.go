package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/samebits/samebits/internal/result"
)

// TargetRow is a target and how this machine would run it.
type TargetRow struct {
	result.Target
	Core bool
}

// Targets prints the table of `samebits targets`.
func Targets(w io.Writer, rows []TargetRow) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TARGET\tSET\tRUNS")
	for _, row := range rows {
		set, runs := "all", "in "+row.Runner
		if row.Core {
			set = "core"
		}
		switch {
		case row.Missing != "":
			runs = "skipped: " + row.Missing
		case row.Emulated:
			runs = "under " + row.Runner + ", emulated"
		case row.Runner == "native":
			runs = "natively"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.Name, set, runs)
	}
	return table.Flush()
}
