package report

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/printable"
	"github.com/samebits/samebits/internal/result"
)

// Vet prints a line for each finding, and under it the chain. Paths within dir are relative to it.
func Vet(w io.Writer, findings []result.VetFinding, dir string) {
	for _, f := range findings {
		if relative, err := filepath.Rel(dir, f.File); err == nil && filepath.IsLocal(relative) {
			f.File = relative
		}
		fmt.Fprintln(w, printable.Line(fmt.Sprintf("%v: %s", f.Position, vetSummary(f))))
		if len(f.Chain) > 1 {
			fmt.Fprintln(w, "\t"+printable.Line(vetChain(f)))
		}
	}
}

// VetDiagnostic returns a finding on one line and without its position, which go vet adds.
func VetDiagnostic(f result.VetFinding) string {
	if len(f.Chain) > 1 {
		return vetSummary(f) + ", " + vetChain(f)
	}
	return vetSummary(f)
}

func vetSummary(f result.VetFinding) string { return f.Message + " (" + f.Rule + ")" }

func vetChain(f result.VetFinding) string {
	var names []string
	for _, link := range f.Chain {
		names = append(names, link.Func)
	}
	return "via " + strings.Join(slices.Compact(names), " > ")
}

// VetJSON prints the findings as one JSON document. Unlike [JSON] it escapes <, > and &, as released.
func VetJSON(w io.Writer, findings []result.VetFinding) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version int                 `json:"version"`
		Results []result.VetFinding `json:"results"`
	}{1, append([]result.VetFinding{}, findings...)})
}
