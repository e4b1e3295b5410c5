import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import type { Page } from "@/api/schema";
import { formatCount, formatNumber } from "@/core/format";
import { IconButton } from "@/ui/Button";

export const pageSize = 500;

export function Pager({ page, onChange }: { page: Page; onChange: (offset: number) => void }) {
  const { offset, limit, total, rows } = page;
  const counted = total >= 0;
  if (counted && total <= limit && offset === 0) return <span>{formatCount(total, "row")}</span>;
  const lastPage = Math.max(Math.floor((total - 1) / limit), 0) * limit;
  const turn = (to: number, possible: boolean) => ({ isDisabled: !possible, onPress: () => onChange(to) });
  return (
    <>
      <span>
        {formatNumber(offset + 1)}–{formatNumber(offset + rows.length)} of{" "}
        {counted ? formatCount(total, "row") : "… rows"}
      </span>
      <span>
        <IconButton icon={ChevronFirst} label="First page" {...turn(0, offset > 0)} />
        <IconButton icon={ChevronLeft} label="Previous page" {...turn(offset - limit, offset > 0)} />
        <IconButton
          icon={ChevronRight}
          label="Next page"
          {...turn(offset + limit, !counted || offset < lastPage)}
        />
        <IconButton icon={ChevronLast} label="Last page" {...turn(lastPage, counted && offset < lastPage)} />
      </span>
    </>
  );
}
