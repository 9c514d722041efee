package plan

// Resources is a flow's slurm block.
type Resources struct {
	Partition    string   `yaml:"partition" json:"partition,omitempty" help:"The partition."`
	Account      string   `yaml:"account" json:"account,omitempty" help:"The account to charge."`
	Time         string   `yaml:"time" json:"time,omitempty" help:"Each job's time limit, as Slurm writes it or like 1h30m. 0 is no limit."`
	Memory       string   `yaml:"memory" json:"memory,omitempty" help:"Each job's memory, like 8G. 0 is all of the node's."`
	Cores        int      `yaml:"cores" json:"cores,omitempty" min:"1" help:"Each job's cores."`
	GPUs         string   `yaml:"gpus" json:"gpus,omitempty" help:"The GPUs of each element of a step that runs a model: a number, or a type and number like a100:1."`
	GPUPartition string   `yaml:"gpu_partition" json:"gpu_partition,omitempty" help:"The partition of such steps."`
	MaxRunning   int      `yaml:"max_running" json:"max_running,omitempty" min:"1" help:"The most elements of an array that run at once."`
	MaxElements  int      `yaml:"max_elements" json:"max_elements,omitempty" min:"1" help:"The most jobs that the run has in the queue, counting each element of an array and two merges. Elements share the tasks."`
	Args         []string `yaml:"args" json:"args,omitempty" help:"More arguments for sbatch, one to an item."`
}
