package workflow

import (
	"context"
	"fmt"
	"maps"

	"headrace/server/internal/expr"
	"headrace/server/internal/store"
)

// enter runs a whole flow under the step's key: the run's own, or a subflow.
func (s *stepRun) enter(ctx context.Context, flow *flowRun, input *expr.Value, trusted trust) ending {
	f := &frame{
		run: s.run, body: body{s.Key, flow.Steps}, flow: flow, replay: s.replay,
		input: input, previous: input, secret: s.secret, trusted: trusted, known: map[string]*expr.Value{},
	}
	s.planWipe(flow.DeleteAfter)
	s.save()
	if flow.depth == 0 && s.header.Only != "" {
		s.header.pretend(f)
	}
	if flow.depth == 0 && s.header.Event != nil && flow.Preprocessor != nil {
		if end := f.preprocess(ctx); end.failed() {
			return f.handle(ctx, end)
		}
	}
	if !s.Begun {
		skip, err := f.inputScope("skip_expr").withoutResults().holds(ctx, flow.SkipIf)
		if err != nil {
			return s.fail(err)
		}
		if skip {
			return ending{verdict: verdict{Stop: stopSkipped}, value: expr.Of("stopped early")}
		}
	}
	identity := func() []string { return []string{flow.program.source, textOf(f.input)} }
	return s.cached(flow.CacheTTL, identity, func() ending {
		s.Begun = true
		s.save()
		defer s.admit(ctx, flow.Concurrency, flow.path, f.input)()
		return f.sequence(ctx)
	})
}

// preprocess makes the flow's input from the event that triggered it.
func (f *frame) preprocess(ctx context.Context) ending {
	end := f.runStep(ctx, f.flow.Preprocessor, with(nil, map[string]*expr.Value{"event": f.load(f.header.Event)}))
	switch {
	case end.failed():
		return end
	case end.value.IsNull():
		f.input = expr.JSON("{}")
	case end.value.IsObject():
		f.input = end.value
	default:
		f.input = with(nil, map[string]*expr.Value{"value": end.value})
	}
	f.previous = f.input
	return end
}

// subflow runs another workflow, which has its own results and failure handler. No stop passes out of it.
func (s *stepRun) subflow(ctx context.Context) ending {
	outer := s.frame.flow
	if outer.depth == MaxSubflowDepth {
		return s.fail(fmt.Errorf("subflows may be nested at most %d deep", MaxSubflowDepth))
	}
	program, err := s.subflowProgram(ctx)
	if err != nil {
		return s.fail(err)
	}
	flow := &flowRun{
		Flow: program.Flow, program: program, path: s.step.Path, depth: outer.depth + 1,
		env: outer.env, sharesFolder: outer.sharesFolder || program.SameWorker,
	}
	if len(program.Env) > 0 {
		flow.env = program.Env
	}
	if s.step.CacheTTL > 0 {
		flow.Flow = new(*program.Flow)
		flow.CacheTTL = s.step.CacheTTL
	}
	input := withDefaults(s.args, program.parameters)
	trusted := trustAll(input, s.args.Names())
	maps.Copy(trusted, s.Trusted)
	end := s.enter(ctx, flow, input, trusted)
	if end.Recovered {
		end.Error = nil
	}
	end.verdict = verdict{Error: end.Error}
	return end
}

// subflowProgram returns the version that the step first started with.
func (s *stepRun) subflowProgram(ctx context.Context) (*program, error) {
	if s.Source != "" {
		return s.storedProgram(s.Source)
	}
	remembered, found := s.subflows.Load(s.step.Path)
	if !found {
		files, err := s.Workflow(ctx, s.step.Path)
		if err != nil {
			return nil, err
		}
		remembered = s.compile(files)
		s.subflows.Store(s.step.Path, remembered)
	}
	p := remembered.(*program)
	if err := p.runnable(p.Flow); err != nil {
		return nil, fmt.Errorf("the workflow %s cannot run: %w", s.step.Path, err)
	}
	s.Source = p.source
	s.writes = append(s.writes, func(tx *store.Tx) error { return retainSource(tx, s.id, p.source, p.files) })
	return p, nil
}
