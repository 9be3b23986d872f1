import type { Session } from '@/lib/connectors/connector';
import { Journal } from '@/lib/platform/audit/journal';
import { AuditWriter } from '@/lib/platform/audit/writer';
import { Sandbox } from '@/lib/platform/sandbox/sandbox';
import { isPermitryError } from '@/lib/rules/errors';
import { Queues } from './controls/queues';
import { RateLimits } from './controls/rate-limits';
import { Health, type Problem } from './health';
import { Identities } from './identities';
import { type Call, invoke, type Invoked } from './invoke';
import type { Platform } from './platform';
import { type Changed, Policy } from './policy/policy';
import { Sessions, type SessionSetup } from './sessions';
import { ToolLists } from './tool-list';

type Work<T> = (session: Session, signal: AbortSignal) => Promise<T>;

/** The parts that calls share. */
export class Gateway {
  readonly policy: Policy;
  readonly audit: AuditWriter;
  readonly sessions: Sessions;
  readonly toolLists: ToolLists;
  readonly identities: Identities;
  readonly health: Health;
  readonly rateLimits: RateLimits;
  readonly queues: Queues;
  readonly sandbox: Sandbox;
  /** Calls that no agent's route is waiting for, such as Run this tool. */
  readonly #underWay = new Set<Promise<Invoked>>();

  constructor(
    readonly platform: Platform,
    sessionKeySecret: Buffer,
  ) {
    const { database, log, auditKey, events } = platform;
    this.policy = new Policy(database, log, (changed) => this.#takeIn(changed));
    const journal = database.embedded ? new Journal(platform.config.dataDir, auditKey) : undefined;
    this.audit = new AuditWriter(database, auditKey, log, events, journal);
    this.sessions = new Sessions(platform, this.policy);
    this.toolLists = new ToolLists(this.policy);
    this.identities = new Identities(database, this.policy, this.audit, sessionKeySecret);
    this.health = new Health(events);
    this.rateLimits = new RateLimits(database);
    this.queues = new Queues(platform, this.policy);
    this.sandbox = new Sandbox(platform.config.limits, log);
  }

  async start(): Promise<void> {
    await this.audit.recover();
    await this.policy.refresh();
    // Only so that an idle replica tells its listeners promptly. A failure shows on the next call.
    this.platform.database.listen('policy', () => void this.policy.refresh().catch(() => {}));
  }

  /** `invoke`, for callers that have not already waited for the policy in order to identify a key. */
  async invoke(call: Call): Promise<Invoked> {
    await this.policy.current();
    const calling = invoke(this, call);
    this.#underWay.add(calling);
    return calling.finally(() => this.#underWay.delete(calling));
  }

  /** Tests or discovers a setup that is not saved. */
  trySession<T>(setup: SessionSetup, work: Work<T>): Promise<T> {
    return this.sessions.attempt(setup, work);
  }

  /** Tests or discovers a saved connection, and notes its health. */
  async withSession<T>(connectionId: string, work: Work<T>): Promise<T> {
    try {
      const result = await this.sessions.use(connectionId, work);
      this.health.answered(connectionId);
      return result;
    } catch (error) {
      if (isPermitryError(error)) this.health.failed(connectionId, error);
      throw error;
    }
  }

  problemOf(connectionId: string): Problem | undefined {
    return this.health.problems.get(connectionId);
  }

  async stop(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await this.sandbox.close();
    await this.sessions.close();
    await this.audit.close();
    this.policy.stop();
  }

  #takeIn(changed: Changed): void {
    this.platform.egress.setAllowedHosts(this.policy.organisation.allowedHosts);
    const mayBeReplaced = changed('connection').length > 0 || changed('organisation').length > 0;
    const retired = mayBeReplaced ? this.sessions.reconcile() : [];
    for (const id of changed('connection'))
      if (!this.policy.connections.byId.has(id)) this.health.problems.delete(id);
    // What replaced them has just passed its test.
    for (const id of retired) this.health.answered(id);
    this.queues.reconsider();
    this.platform.events.emit('agentsChanged', this.toolLists.forget(changed));
  }
}
