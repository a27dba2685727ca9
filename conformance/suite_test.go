package conformance_test

import (
	"context"
	"runtime"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/samebits/samebits/conformance"
	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/testmodule"
	"github.com/samebits/samebits/scenarios"
)

func TestConformance(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "samebits")
}

var _ = conformance.Specs(scenarios.Scenarios, conformance.Targets(targets()))

// targets is all twelve, or for a quick run the two that matter most, as far as this machine can run them.
func targets() string {
	if testmodule.Full() {
		return "all"
	}
	list, machine := runtime.GOARCH, launch.Detect(context.Background(), runtime.GOOS, runtime.GOARCH, nil)
	for _, t := range target.All() {
		if (t.Name == "amd64" || t.Name == "arm64") && machine.Plan(context.Background(), t).Missing == "" {
			list += "," + t.Name
		}
	}
	return list
}
