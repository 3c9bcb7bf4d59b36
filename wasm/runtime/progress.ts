export interface Progress {
  /** The first unfinished stage. */
  stage: string;
  /** From 0 to 1. */
  fraction: number;
  /** Absent until there is enough to estimate it from. */
  secondsLeft?: number;
}

interface Stage {
  name: string;
  cost: number;
  done: number;
}

/** Cached steps finish at once, so the rate is measured from after them. */
const settlingMilliseconds = 200;

export class ProgressMeter {
  private readonly stages: Stage[] = [];
  private readonly started = performance.now();
  private settledFraction = 0;

  /** Costs are relative. Returns the function that reports a further share of the stage as done. */
  stage(name: string, cost: number): (share: number) => void {
    const stage = { name, cost, done: 0 };
    this.stages.push(stage);
    return (share) => {
      stage.done += share;
      if (performance.now() - this.started < settlingMilliseconds) this.settledFraction = this.fraction();
    };
  }

  read(): Progress {
    const fraction = this.fraction();
    const gained = fraction - this.settledFraction;
    const seconds = (performance.now() - this.started) / 1000;
    return {
      stage: this.stages.find(({ done }) => done < 0.999)?.name ?? "Finishing",
      fraction,
      secondsLeft: gained > 0.05 && seconds > 1 ? (seconds * (1 - fraction)) / gained : undefined,
    };
  }

  private fraction(): number {
    const total = (part: (stage: Stage) => number): number => this.stages.reduce((sum, stage) => sum + part(stage), 0);
    return Math.min(1, total(({ cost, done }) => cost * done) / total(({ cost }) => cost));
  }
}

/** Reports progress through one step of a stage as the step's tasks finish. A cached step has no tasks. */
export class Ticks {
  reported = 0;

  constructor(
    private readonly report: (share: number) => void,
    private readonly share: number,
    private readonly onLoss?: (loss: Float32Array) => void,
  ) {}

  /** Follows one of several trainings by its loss curve, which has a point for each hundredth. */
  training(among: number): (loss: Float32Array) => void {
    let points = 0;
    return (loss) => {
      const share = (this.share * (loss.length - points)) / 100 / among;
      points = loss.length;
      this.reported += share;
      this.report(share);
      this.onLoss?.(loss);
    };
  }

  all<Value>(tasks: Promise<Value>[]): Promise<Value[]> {
    return Promise.all(
      tasks.map(async (task) => {
        const value = await task;
        this.reported += this.share / tasks.length;
        this.report(this.share / tasks.length);
        return value;
      }),
    );
  }
}
