package sheet

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/row/records/recordstest"
	"github.com/corpus/corpus/internal/testkit"
)

// workbook has a sheet for each text, in which ; ends a row and , a cell.
func workbook(t *testing.T, sheets ...string) string {
	book := excelize.NewFile()
	for i, text := range sheets {
		name := string(rune('A' + i))
		_, _ = book.NewSheet(name)
		for n, row := range strings.Split(text, ";") {
			cell, _ := excelize.CoordinatesToCellName(1, n+1)
			if err := book.SetSheetRow(name, cell, new(strings.Split(row, ","))); err != nil {
				t.Fatal(err)
			}
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// readCorpus returns the rows, or the error.
func readCorpus(t *testing.T, content string, options Options) string {
	log := &recordstest.Log{}
	source, err := Open(lines.File{Path: testkit.Write(t, t.TempDir(), "a.xlsx", content)}, options)
	if err == nil {
		err = source.Parts[0](log)
	}
	if err != nil {
		return err.Error()
	}
	return log.String()
}

func TestAWorkbookAsACorpus(t *testing.T) {
	pair := Options{Columns: []string{"de", "en"}}
	for _, c := range []struct {
		sheets  []string
		options Options
		want    string
	}{
		{[]string{"de,en;Moos,moss;Farn"}, Options{}, `2 de="Moos" en="moss" | 3 de="Farn" en=""`},
		{[]string{",Our plants;;,English,German,Note;,moss,Moos;;,fern,Farn,rare;,English,German,Note"}, pair,
			`4 de="Moos" en="moss" | 6 de="Farn" en="fern" | 7 !repeated_header`},
		{[]string{",Moos,moss,check;,Farn,fern;,Gras,grass"}, pair, `1 de="Moos" en="moss" | 2 de="Farn" en="fern" | 3 de="Gras" en="grass"`},
		{[]string{"English,German;moss;fern;grass,Gras"}, pair, `2 de="" en="moss" | 3 de="" en="fern" | 4 de="Gras" en="grass"`},
		{[]string{"Read me first", "de,en;Moos,moss", "en,de;fern,Farn"}, pair, `2 de="Moos" en="moss" | 2 de="Farn" en="fern"`},
		{[]string{"Moos,moss", "Farn,fern"}, Options{Columns: pair.Columns, Sheet: "b"}, `1 de="Farn" en="fern"`},
		{[]string{"Moos,moss"}, Options{Columns: pair.Columns, Lenient: true}, `1 column_1="Moos" column_2="moss"`},
	} {
		if got := readCorpus(t, workbook(t, c.sheets...), c.options); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.sheets, got, c.want)
		}
	}
}

func TestAWorkbookIsRefusedWithTheCause(t *testing.T) {
	const part = "xl/worksheets/sheet1.xml"
	for _, c := range []struct{ content, want string }{
		{workbook(t, "Moos,moss", "Farn,fern"), "name the one to read"},
		{workbook(t, "1,Moos,moss;2,Farn,fern"), `sheet "A", row 1: `},
		{workbook(t, "English,French;moss,mousse"), "no column for de"},
		{testkit.ZIP(t, part, "<a>\n<row></a>"), "sheet1.xml:2: <row> is closed by </a>"},
		{testkit.ZIP(t, part, `<!DOCTYPE a [<!ENTITY b "c">]><a/>`), "declares an entity"},
		{testkit.ZIP(t, "word/document.xml", "<a/>"), "not a readable .xlsx"},
		{testkit.ZIP(t, part, "<t>"+strings.Repeat("_x000D_", 40_000)+"</t>"), "sheet1.xml:1: a cell has more than the limit"},
		{testkit.ZIP(t, "xl/workbook.xml", "<a>"+strings.Repeat("<sheet/>\n", 10_001)+"</a>"), "workbook.xml:10001: the workbook has more"},
		{oldWorkbook, "old .xls"},
		{"de,en\n", "not a ZIP"},
	} {
		if got := readCorpus(t, c.content, Options{Columns: []string{"de", "en"}}); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %q", got, c.want)
		}
	}
}
