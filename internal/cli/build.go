package cli

type buildCmd struct {
	Args []string `arg:"" optional:""`
}
