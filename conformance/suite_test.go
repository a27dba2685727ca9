package conformance_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/samebits/samebits/conformance"
	"github.com/samebits/samebits/internal/testmodule"
	"github.com/samebits/samebits/scenarios"
)

func TestConformance(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "samebits")
}

var _ = conformance.Specs(scenarios.Scenarios, options()...)

func options() []conformance.Option {
	if testmodule.Full() {
		return []conformance.Option{conformance.Targets("all")}
	}
	return nil
}
