package conformance_test

import (
	"fmt"

	"github.com/samebits/samebits/conformance"
	"github.com/samebits/samebits/scenarios"
)

// In a spec, write Expect(scenario).To(conformance.MatchGolden()).
func ExampleMatchGolden() {
	fmt.Println(conformance.MatchGolden().Match(scenarios.Scenarios()[0]))
	// Output: true <nil>
}
