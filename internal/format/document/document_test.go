package document

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/testkit"
)

func read(t *testing.T, name, content, encoding string) (string, error) {
	text, err := Read(lines.File{Path: testkit.Write(t, t.TempDir(), name, content), Encoding: encoding})
	return string(text), err
}

func word(t *testing.T, body string, parts ...string) string {
	return testkit.ZIP(t, append(parts, "word/document.xml", `<w:document xmlns:w="w"><w:body>`+body+`</w:body></w:document>`)...)
}

func TestText(t *testing.T) {
	for _, c := range []struct{ name, content, encoding, want string }{
		{"a.txt", "\ufeffOne\r\n two\r\n\r\n\r\nThree\r\n", "", "One\n two\n\n\nThree\n"},
		{"a", "One\rtwo\r", "", "One\ntwo\n"},
		{"a.txt", "\xff\xfe-N\x87e", "", "中文"},
		{"a.txt", "\xd6\xd0\xce\xc4", "gb18030", "中文"},
		{"a.txt", "Grüße", "gb18030", "Grüße"},
		{"a.HTM", "<meta charset=latin1><p>Gr\xfc\xdfe", "", "Grüße"},
		{"a.html", `<title>T</title><style>p{}</style><nav>Home</nav><h1>Moss</h1><p>It  is
			<b>gr</b>een &amp; soft. <br> Very.<script>x()</script><p hidden>No<ul><li>One<li>Two<ul><li>Three</ul></ul>
			<table><tr><td>A<td>B</table><pre>x
 y</pre><!-- no -->End`, "", "Moss\n\nIt is green & soft.\nVery.\n\nOne\n\nTwo\n\nThree\n\nA\n\nB\n\nx\n y\n\nEnd"},
		{"a.html", `<h1>Moss<a href="#moss">¶</a></h1>Old.<sup class="reference"><a href="#n1"><span>[</span>1]</a></sup>
			Soft<a href="notes.html#n2"><sup>2</sup></a>, in table <a href="#t">3</a>: 10<sup>6</sup> m<sup>-2</sup>, 1<sup>st</sup>`, "",
			"Moss\n\nOld. Soft, in table 3: 10⁶ m⁻², 1st"},
		{"a.xhtml", `<html><head><title/><script src="a"/></head><body><p><ruby>苔<rt>こけ</rt></ruby>が
			生える。</p><p>한국
			말</p></body></html>`, "", "苔が生える。\n\n한국 말"},
		{"a.md", "---\ntitle: T\n---\n# Moss\n\nIt is *green*\nand [soft](http://a.b).[^1]  \nR&amp;D `x`\\*\n\n```go\nf()\n```\n\n" +
			"- One\n- Two\n\n> Said\n\n| A | B |\n|---|---|\n| 1 | <b>2</b> |\n\n![picture](a.png)\n\n[^1]: A note.\n", "",
			"Moss\n\nIt is green and soft.\nR&D x*\n\nOne\n\nTwo\n\nSaid\n\nA\n\nB\n\n1\n\n2\n\nA note."},
		{"a.md", "---\n\nA rule is no front matter.\n\n---\n", "", "A rule is no front matter."},
		{"a.docx", word(t, `<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Mo</w:t></w:r>
			<w:del><w:r><w:delText>x</w:delText></w:r></w:del>
			<w:ins><w:r><w:t>ss &amp;</w:t><w:tab/><w:t>co</w:t><w:noBreakHyphen/><w:t>op</w:t></w:r></w:ins>
			<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>
			<w:r><mc:Choice><w:p><w:r><w:t>Box</w:t></w:r></w:p></mc:Choice><mc:Fallback><w:p><w:r><w:t>Box</w:t></w:r></w:p></mc:Fallback></w:r>
			<w:r><w:br/><w:t>End</w:t></w:r></w:p><w:p/><w:tbl><w:tr><w:tc><w:p><w:r><w:t>Cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>`,
			"word/footnotes.xml", `<w:footnotes><w:p><w:r><w:t> Note</w:t></w:r></w:p></w:footnotes>`), "",
			"Moss &\tco-op\nEnd\n\nBox\n\nCell\n\nNote"},
	} {
		if got, err := read(t, c.name, c.content, c.encoding); got != c.want || err != nil {
			t.Errorf("%s:\n got %q, %v\nwant %q", c.name, got, err, c.want)
		}
	}
}

func TestLargeDocumentsOfOrdinaryPartsAreWithinTheLimits(t *testing.T) {
	var fonts strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&fonts, `<p><font color="#%06x">moss</p>`, i)
	}
	for _, c := range []struct{ name, content string }{
		{"paragraphs.md", strings.Repeat("*moss*\n\n", 6000)},
		{"list.md", strings.Repeat("- [moss](a)\n", 6000)},
		{"table.md", "a|b\n-|-\n" + strings.Repeat("| *moss* | |\n", 6000)},
		{"unclosed.html", fonts.String()},
	} {
		if text, err := read(t, c.name, c.content, ""); err != nil || strings.Count(text, "moss") != 6000 {
			t.Errorf("%s: %.40q, %v", c.name, text, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	const bomb = `<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><a>&b;</a>`
	for _, c := range []struct{ name, content, want string }{
		{"a.txt", "fine\nGr\xfc\xdfe", "a.txt:2: this is not UTF-8"},
		{"a.txt", "a\x00b\x00", "a NUL byte"},
		{"a.md", strings.Repeat("[a](", 50_000), "limit of 1000 links"},
		{"a.xhtml", bomb, "declares an entity"},
		{"a.html", strings.Repeat("<div>", 100_000), "exceeds"},
		{"a.md", "a\n" + strings.Repeat("> - ", 100_000) + "b", "a.md:2: quotations or lists"},
		{"a.md", strings.Repeat("[^a]: ", 200) + "b", "a.md:1: quotations or lists"},
		{"a.md", "---\na: b\n---\n" + strings.Repeat("*a_\n", 6000), "a.md:5004: the paragraph has more than the limit of 10000 marks"},
		{"a.md", strings.Repeat("\\``\n", 200), "a.md:101: the paragraph has more than the limit of 100 runs"},
		{"a.md", "a\n\n" + strings.Repeat("[a]: b\n", 10_001), "a.md:3: the paragraph defines more"},
		{"a.md", strings.Repeat("[^a]: b\n", 10_001), "a.md:10001: the file has more than the limit of 10000 footnotes"},
		{"a.md", strings.Repeat("a|", 1001) + "\n" + strings.Repeat("-|", 1001) + strings.Repeat("\na", 200), "a.md:103: the rows"},
		{"a.md", "a|b\n-|-\n" + strings.Repeat("`\\|`|b\n", 10_001), "a.md:10003: the code"},
		{"a.docx", "text", "not a ZIP"},
		{"a.docx", "\xD0\xCF\x11\xE0", "old .doc"},
		{"a.docx", testkit.ZIP(t, "xl/workbook.xml", "<a/>"), "no Word document"},
		{"a.docx", testkit.ZIP(t, "word/document.xml", bomb), "declares an entity"},
		{"a.docx", word(t, "\n<w:p>"), "document.xml:2: <w:p> is closed by </w:body>"},
		{"a.docx", word(t, strings.Repeat(" ", 90<<20)), "ZIP bomb"},
	} {
		if _, err := read(t, c.name, c.content, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestPairing(t *testing.T) {
	for _, c := range []struct{ de, fr, want string }{
		{"b.txt a/1.md c.txt x.pdf ~$b.docx", "b.docx a/1.html d.txt", "a/1=a/1.md+a/1.html b=b.txt+b.docx c=c.txt+ d=+d.txt; x.pdf"},
		{"Ch1_de.docx de-2.txt 3.de 4-German.txt", "ch1.fr-CA.txt fr-2.txt.gz 3.fr 4.txt",
			"2=de-2.txt+fr-2.txt.gz 3=3.de+3.fr 4=4-German.txt+4.txt Ch1=Ch1_de.docx+ch1.fr-CA.txt; "},
		{"de-001.txt de-002.txt", "fr-001.txt fr-002.txt", "001=de-001.txt+fr-001.txt 002=de-002.txt+fr-002.txt; "},
		{"a.txt a.md", "a.txt a.md", "a.md=a.md+a.md a.txt=a.txt+a.txt; "},
		{"pas-de.txt pas.txt", "pas-de.txt pas.txt", "pas=pas.txt+pas.txt pas-de=pas-de.txt+pas-de.txt; "},
		{"a.de.txt a.fr.txt de/b.txt fr/b.txt a.it.txt", "", "a=a.de.txt+a.fr.txt b=de/b.txt+fr/b.txt; a.it.txt"},
	} {
		root := t.TempDir()
		sides := []Side{{Language: "de", Folder: filepath.Join(root, "1")}, {Language: "fr", Folder: filepath.Join(root, "2")}}
		if c.fr == "" {
			sides[1].Folder = sides[0].Folder
		}
		for i, names := range []string{c.de, c.fr} {
			for name := range strings.FieldsSeq(names) {
				testkit.Write(t, sides[i].Folder, name, "")
			}
			sides[i].Files, _ = List(sides[i].Folder)
		}
		short := func(file *lines.File) string {
			if file == nil {
				return ""
			}
			return filepath.ToSlash(file.Path[len(root)+3:])
		}
		sets, unread := Pair(sides, Endings)
		var got []string
		for _, set := range sets {
			got = append(got, fmt.Sprintf("%s=%s+%s", set.Name, short(set.Files[0]), short(set.Files[1])))
		}
		for i := range unread {
			unread[i] = short(&lines.File{Path: unread[i]})
		}
		if got := strings.Join(got, " ") + "; " + strings.Join(unread, " "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestDOCXReadsAsPythonDocxReadsIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.docx")
	want, err := exec.CommandContext(t.Context(), testkit.Python(t), "testdata/write_docx.py", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Read(lines.File{Path: path}); string(got) != string(want) || err != nil || len(want) < 100 {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}
