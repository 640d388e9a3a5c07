package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mull/expand"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c *cli) enhanceCommand() *cobra.Command {
	var flags agentFlags
	var file string
	cmd := &cobra.Command{
		Use:   "enhance [TEXT...]",
		Short: "Have the thought agent rewrite a prompt",
		Long: `Have the thought agent rewrite a prompt, grounded in the code and with a way to tell that
it is done, and print the result. The prompt is TEXT, a file, or stdin; a file is not changed.`,
		Example: `  mull enhance "fix the coupon rounding"`,
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&file, "file", "", "read the prompt from `FILE`; - is stdin")
	cmd.RunE = c.with(func(w workspace, args []string) error {
		draft, err := readDraft(file, args)
		if err != nil {
			return err
		}
		if err := flags.apply(w); err != nil {
			return err
		}
		if c.wantsPane(w) {
			options := w.browserOptions()
			options.Enhance = draft
			return runBrowser(options)
		}
		return c.runAuto(w, expand.Request{Enhance: true, Draft: draft}, "Enhancing the prompt")
	})
	return cmd
}

func readDraft(file string, args []string) (string, error) {
	draft := strings.Join(args, " ")
	info, statErr := os.Stat(draft)
	switch {
	case file != "" && len(args) > 0:
		return "", misuse(errors.New("give the prompt in --file or as arguments, not both"))
	case draft == "-" || statErr == nil && info.Mode().IsRegular():
		file = draft
	case file == "" && len(args) == 0 && !isTerminal(os.Stdin):
		file = "-"
	}
	if file != "" {
		data, err := parseInput(file, text.Decode)
		if err != nil {
			return "", err
		}
		draft = string(data)
	}
	if strings.TrimSpace(draft) == "" {
		return "", misuse(hint.Add(errors.New("there is no prompt to enhance"), `usage: mull enhance "TEXT"`))
	}
	return draft, nil
}
