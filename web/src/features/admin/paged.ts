import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { queryClient, recheckSession } from "@/api/queries";

// No event tells of another admin's change, so a list is fetched each time that it is shown.
const listsKey = "admin";

export interface Listing<Row> {
  rows?: Row[];
  error: Error | null;
  retry(): void;
  /** Fetches the next page, if there is one. */
  more?: () => void;
}

/** The pages of a list that have been asked for. With `keepsRows`, those of the last key stay while the next load. */
export function usePaged<Page extends { next?: string }, Row>(
  key: unknown[],
  fetchPage: (cursor: string | undefined) => Promise<Page>,
  rowsOf: (page: Page) => Row[],
  { keepsRows = false } = {},
): Listing<Row> {
  const query = useInfiniteQuery({
    queryKey: [listsKey, ...key],
    queryFn: ({ pageParam }) => fetchPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    staleTime: 0,
    placeholderData: keepsRows ? keepPreviousData : undefined,
  });
  // A list that is often fetched again keeps its button meanwhile.
  const busy = keepsRows ? query.isFetchingNextPage : query.isFetching;
  return {
    rows: query.data?.pages.flatMap(rowsOf),
    error: query.error,
    retry: query.refetch,
    more: query.hasNextPage && !busy ? () => query.fetchNextPage() : undefined,
  };
}

/** Fetches a list to its end, for a choice among all of its rows. */
export function useWhole<Row>(listing: Listing<Row>): Listing<Row> {
  useEffect(() => {
    if (!listing.error) listing.more?.();
  });
  return { ...listing, more: undefined };
}

export const fromCursor = (cursor: string | undefined) => ({ params: { query: { cursor } } });

/** An act after which the lists on show are fetched again. With `inline`, its view shows any error. */
export function useChange<Result, Input = void>(act: (input: Input) => Promise<Result>, inline = false) {
  return useMutation({
    meta: { inline },
    mutationFn: act,
    onSuccess() {
      recheckSession();
      return queryClient.invalidateQueries({ queryKey: [listsKey] });
    },
  });
}
