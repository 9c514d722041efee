package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/examples"
	"github.com/corpus/corpus/internal/format/yamlfile"
)

// recipes lists the examples that have a pipeline file.
func recipes() (names []string) {
	pipelines, _ := fs.Glob(examples.Files(), "*/pipeline.yaml")
	for _, pipeline := range pipelines {
		names = append(names, path.Dir(pipeline))
	}
	return names
}

// describeRecipes quotes the comment on the first line of each.
func describeRecipes() string {
	text := "The recipes:"
	for _, name := range recipes() {
		content, _ := fs.ReadFile(examples.Files(), name+"/pipeline.yaml")
		summary, _, _ := strings.Cut(string(content), "\n")
		text += fmt.Sprintf("\n  %-19s %s", name, strings.TrimPrefix(summary, "# "))
	}
	return text
}

// writeRecipe writes nothing unless the values of --set suit the recipe.
func writeRecipe(c *cli.Context, recipe fs.FS, folder string) error {
	set, err := variables(c)
	if err != nil {
		return err
	}
	content, _ := fs.ReadFile(recipe, "pipeline.yaml")
	if content, err = withVariables(content, set); err != nil {
		return err
	}
	if err := os.CopyFS(folder, recipe); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "pipeline.yaml"), content, 0o666)
}

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "write a recipe's pipeline file and sample data to a folder", ArgsUsage: "RECIPE DIR",
		Description: describeRecipes(),
		Flags:       []cli.Flag{setFlag()},
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 2, 2); err != nil {
				return usageErrorf("%v\n%s", err, c.Command.Description)
			}
			name, folder := c.Args().Get(0), c.Args().Get(1)
			if err := needLocal(folder); err != nil {
				return err
			}
			if !slices.Contains(recipes(), name) {
				return usageErrorf("there is no recipe %q%s", name, yamlfile.Suggest(name, recipes()))
			}
			recipe, _ := fs.Sub(examples.Files(), name)
			files, _ := fs.Glob(recipe, "*")
			for _, file := range files {
				if _, err := os.Lstat(filepath.Join(folder, file)); err == nil {
					return usageErrorf("%s already exists; choose another folder", filepath.Join(folder, file))
				}
			}
			if err := writeRecipe(c, recipe, folder); err != nil {
				return err
			}
			written, _ := fs.Glob(recipe, "*.*")
			inFolders, _ := fs.Glob(recipe, "*/*")
			fmt.Fprintf(
				c.App.ErrWriter,
				"Wrote %d files. Now try: corpus run %s\n",
				len(written)+len(inFolders),
				filepath.Join(folder, "pipeline.yaml"),
			)
			return nil
		},
	}
}
