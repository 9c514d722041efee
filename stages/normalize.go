package stages

import (
	"golang.org/x/text/unicode/norm"

	"github.com/corpus/corpus/internal/clean"
	"github.com/corpus/corpus/pipeline"
)

type normalizeOptions struct {
	repairOptions
	Form string `yaml:"form" choices:"NFC,NFD,NFKC,NFKD" help:"The normal form. The K forms also rewrite ligatures, superscripts and full-width characters."`
}

func normalizeStage() pipeline.Spec {
	return pipeline.NewStage(pipeline.Doc{
		Name:    "normalize",
		Summary: "Puts text in a Unicode normal form, so that equal text has equal bytes.",
		Example: "{columns: [zh, en], form: NFC}",
	}, normalizeOptions{Form: "NFC"}, func(o normalizeOptions, _ *pipeline.Setup) (pipeline.Stage, error) {
		forms := map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}
		return o.repairing(clean.NormalForm(forms[o.Form])), nil
	})
}
