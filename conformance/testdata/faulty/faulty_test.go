package faulty

import (
	"testing"

	"github.com/onsi/ginkgo/v2"

	"github.com/samebits/samebits/conformance"
	"github.com/samebits/samebits/sim"
)

var _ = conformance.Specs(Scenarios)

func TestGinkgo(t *testing.T) { ginkgo.RunSpecs(t, "faulty") }

func TestPlain(t *testing.T) { conformance.Test(t, Scenarios) }

func TestClosure(t *testing.T) { conformance.Test(t, func() []sim.Scenario { return Scenarios() }) }
