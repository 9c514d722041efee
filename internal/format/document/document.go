// Package document reads the text of plain, Markdown, HTML and DOCX files, and pairs the files of several folders by name.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/corpus/corpus/internal/format/lines"
)

const (
	// Limit is the most bytes of text in a document, and of a DOCX file.
	Limit = 256 << 20
	// markupLimit is lower, since the tree of HTML or Markdown takes many times its size.
	markupLimit = 64 << 20
)

var (
	markdownEndings = []string{".md", ".markdown"}
	htmlEndings     = []string{".html", ".htm", ".xhtml"}
	wordEndings     = []string{".docx", ".docm"}
	// Endings are those of the files that Read knows. Plain text may have none.
	Endings = slices.Concat([]string{".txt", ".text", ""}, markdownEndings, htmlEndings, wordEndings)
)

func endingOf(name string) string { return strings.ToLower(filepath.Ext(lines.TrimCompression(name))) }

// Read returns a file's text, in the format that its ending shows. A blank line parts paragraphs.
// Plain text keeps its lines. In the other formats a block is one line, but for its hard breaks.
func Read(file lines.File) ([]byte, error) {
	switch ending := endingOf(file.Path); {
	case slices.Contains(wordEndings, ending):
		return readWord(file)
	case slices.Contains(htmlEndings, ending):
		return readMarkup(file, htmlText)
	case slices.Contains(markdownEndings, ending):
		return readMarkup(file, markdownText)
	}
	return ReadText(file, Limit)
}

func readMarkup(file lines.File, textOf func([]byte) ([]byte, error)) ([]byte, error) {
	source, err := ReadText(file, markupLimit)
	if err != nil {
		return nil, err
	}
	text, err := textOf(source)
	if fault, ok := errors.AsType[lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", file.Path, fault.line, fault.error)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return text, nil
}

var declaredEncoding = regexp.MustCompile(`(?i)<(?:meta|\?xml)\b[^<>]*\b(?:charset|encoding)\s*=\s*["']?([\w-]+)`)

// ReadText returns a whole file with LF line ends. The file's Encoding applies only if it is not UTF-8,
// since a text and its translation seldom share an older encoding.
func ReadText(file lines.File, limit int) ([]byte, error) {
	encoding := file.Encoding
	file.Encoding = ""
	text, err := readWhole(file.Path, file.Text, limit)
	if err == nil && firstNonText(text) >= 0 {
		if declared := declaredEncoding.FindSubmatch(text[:min(len(text), 4096)]); encoding == "" && declared != nil {
			encoding = string(declared[1])
		}
		if file.Encoding = encoding; encoding != "" && lines.CheckEncoding(encoding) == nil {
			text, err = readWhole(file.Path, file.Text, limit)
		}
	}
	if err != nil {
		return nil, err
	}
	if at := firstNonText(text); at >= 0 {
		advice := "name the file's encoding, as in `encoding: gb18030`"
		if text[at] == 0 {
			advice = "it holds a NUL byte, so if it is UTF-16 with no BOM, set `encoding: utf-16le`"
		}
		return nil, fmt.Errorf("%s:%d: this is not UTF-8 text; %s", file.Path, 1+bytes.Count(text[:at], []byte("\n")), advice)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return text, nil
}

// firstNonText finds a NUL or a byte that is not UTF-8, or gives -1.
func firstNonText(text []byte) int {
	if utf8.Valid(text) {
		return bytes.IndexByte(text, 0)
	}
	for at := 0; ; {
		r, width := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && width <= 1 {
			return at
		}
		at += width
	}
}

// readWhole measures a file before it holds it, so that one past the limit costs no memory.
func readWhole(path string, open func() (io.ReadCloser, error), limit int) ([]byte, error) {
	copyTo := func(w io.Writer) (int64, error) {
		content, err := open()
		if err != nil {
			return 0, err
		}
		defer content.Close()
		return io.Copy(w, io.LimitReader(content, int64(limit)+1))
	}
	size, err := copyTo(io.Discard)
	if err != nil {
		return nil, err
	}
	if size > int64(limit) {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; cut it into parts", path, limit>>20)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = copyTo(buffer)
	return buffer.Bytes(), err
}
