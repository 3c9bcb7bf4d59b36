import type { Contents, Coordinator, Source, Updates } from "../../wasm/api.js";
import { Connection, type Listening } from "./connection.js";

/** The page's handle on one data set. It can give up its workers, and reads its source again when it is next called. */
export class Engine {
  private connecting?: Promise<Connection>;

  constructor(
    private readonly source: Source,
    connection: Connection,
    readonly contents: Contents,
    private readonly onStopped: (error: Error) => void,
  ) {
    this.connecting = Promise.resolve(this.watched(connection));
  }

  async call<Method extends keyof Coordinator>(
    method: Method,
    args: Parameters<Coordinator[Method]>,
    listening?: Listening<Updates[Method]>,
  ): Promise<Awaited<ReturnType<Coordinator[Method]>>> {
    this.connecting ??= this.reopened();
    return (await this.connecting).call(method, args, listening);
  }

  /** Frees its memory. */
  sleep(): void {
    this.connecting?.then(
      (connection) => connection.close(),
      () => undefined,
    );
    this.connecting = undefined;
  }

  private watched(connection: Connection): Connection {
    connection.onStopped = (error) => {
      this.connecting = undefined;
      this.onStopped(error);
    };
    return connection;
  }

  private async reopened(): Promise<Connection> {
    try {
      const [connection, { checksum }] = await Connection.open(this.source);
      if (checksum === this.contents.checksum) return this.watched(connection);
      connection.close();
      throw new Error("The files have changed since these results were made. Open them again.");
    } catch (error) {
      this.connecting = undefined;
      throw error;
    }
  }
}
