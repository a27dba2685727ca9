package vet

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/printable"
)

// Print writes a line for each finding, and under it the chain. Paths within dir are relative to it.
func Print(w io.Writer, findings []Finding, dir string) {
	for _, f := range findings {
		if relative, err := filepath.Rel(dir, f.File); err == nil && filepath.IsLocal(relative) {
			f.File = relative
		}
		fmt.Fprintln(w, printable.Line(f.String()+": "+f.summary()))
		if len(f.Chain) > 1 {
			fmt.Fprintln(w, "\t"+printable.Line(f.via()))
		}
	}
}

func (f Finding) summary() string { return f.Message + " (" + f.Rule + ")" }

func (f Finding) via() string {
	var names []string
	for _, link := range f.Chain {
		names = append(names, link.Func)
	}
	return "via " + strings.Join(slices.Compact(names), " > ")
}

// PrintJSON writes the findings as one JSON document.
func PrintJSON(w io.Writer, findings []Finding) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version int       `json:"version"`
		Results []Finding `json:"results"`
	}{1, append([]Finding{}, findings...)})
}
