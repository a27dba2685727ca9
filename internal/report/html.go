package report

import "github.com/samebits/samebits/internal/result"

// WriteHTML writes a page.
func WriteHTML(string, *result.Report) error { return nil }
