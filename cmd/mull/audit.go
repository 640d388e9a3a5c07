package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/instructions/audit"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c *cli) auditCommand() *cobra.Command {
	var request app.AuditRequest
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show all that the agent is told, and what is dead or ignored",
		Args:  cobra.NoArgs,
		Long: `List every instruction file with its tokens. Report dead references, text that is never loaded, copies,
lines that cause errors, and rules that you still repeat. It changes nothing, and exits 1 if there are findings.`,
		Example: "  mull audit\n  mull audit --model sonnet",
	}
	cmd.Flags().StringVar(&request.Model, "model", "",
		"have the model `NAME` turn rules into triggers, ranked by how often they were broken, and find contradictions")
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		if cmd.Flags().Changed("model") && request.Model == "" {
			return misuse(errors.New("--model needs a name, such as sonnet, or default for your agent's own"))
		}
		var line progressLine
		if request.Model != "" {
			line.say("Asking " + host.ModelInWords(w.ModelPin().Asked(request.Model)) + " about the rules")
		}
		report, err := w.Audit(ctx, request)
		line.clear()
		if err != nil {
			return err
		}
		if c.json {
			printJSON(report)
		} else {
			printAudit(report)
		}
		if len(report.Findings) == 0 {
			return nil
		}
		findings := errors.New(text.Count(len(report.Findings), "finding"))
		return hint.Add(findings, "to act on each with one key: run mull, and press Ctrl+A in the Stats tab")
	})
	return cmd
}

func printAudit(report audit.Report) {
	if len(report.Files) == 0 {
		fmt.Println("The agent is given no instructions in this project.")
		return
	}
	for _, line := range report.Table() {
		printText(line)
	}
	for _, finding := range report.Findings {
		printText("\n" + text.Line(finding.Where()))
		if finding.Rule != "" {
			printWrapped("  ", finding.Rule)
			printText("  " + text.Line(finding.Trigger))
		}
		printWrapped("  "+string(finding.Type)+": ", finding.Detail)
	}
	if len(report.Findings) == 0 {
		fmt.Println("\nThere are no findings.")
	}
	if reading := report.Reading; reading != nil {
		fmt.Println()
		printWrapped("", reading.Overview())
		for _, skipped := range reading.Skipped {
			printWrapped("Skipped ", skipped)
		}
	}
}
