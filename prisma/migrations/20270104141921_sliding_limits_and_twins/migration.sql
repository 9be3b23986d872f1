-- AlterTable
ALTER TABLE "Operation" ADD COLUMN     "twinOf" TEXT;

-- AlterTable
ALTER TABLE "RateWindow" DROP COLUMN "calls",
ADD COLUMN     "recent" JSONB NOT NULL DEFAULT '{}';

-- AlterTable
ALTER TABLE "SignInAttempts" DROP COLUMN "count",
ADD COLUMN     "recent" JSONB NOT NULL DEFAULT '{}';
