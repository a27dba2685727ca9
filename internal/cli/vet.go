package cli

type vetCmd struct{}

func isVetToolCall([]string) bool { return false }

func runVetTool() int { return 2 }
