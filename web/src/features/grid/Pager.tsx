import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import { formatCount, formatNumber } from "@/core/format";
import { IconButton } from "@/ui/Button";

export const pageSize = 500;

interface Props {
  offset: number;
  total: number;
  onChange: (offset: number) => void;
}

export function Pager({ offset, total, onChange }: Props) {
  if (total <= pageSize) return <span>{formatCount(total, "row")}</span>;
  const lastPage = Math.floor((total - 1) / pageSize) * pageSize;
  const turn = (to: number) => ({
    isDisabled: to === offset || to < 0 || to > lastPage,
    onPress: () => onChange(to),
  });
  return (
    <>
      <span>
        {formatNumber(offset + 1)}–{formatNumber(Math.min(offset + pageSize, total))} of{" "}
        {formatCount(total, "row")}
      </span>
      <span>
        <IconButton icon={ChevronFirst} label="First page" {...turn(0)} />
        <IconButton icon={ChevronLeft} label="Previous page" {...turn(offset - pageSize)} />
        <IconButton icon={ChevronRight} label="Next page" {...turn(offset + pageSize)} />
        <IconButton icon={ChevronLast} label="Last page" {...turn(lastPage)} />
      </span>
    </>
  );
}
