import { packages } from './build/packages.js';
import { prismaClient, replySchemas, runtimeBundle } from './build/runtime.js';
import { bringUpToDate } from './build/steps.js';
import { studioBuild } from './build/studio.js';

await bringUpToDate(packages, prismaClient, runtimeBundle, replySchemas, studioBuild);
