alter table public.orders
  add column delivery text not null default 'standard' check (delivery in ('standard', 'express')),
  add column gift boolean not null default false;
create policy "Users can place orders" on public.orders for insert
  with check (auth.uid() = user_id and status = 'pending');
create policy "Users can add items to their pending orders" on public.order_items for insert
  with check (exists (
    select 1 from public.orders where orders.id = order_id and orders.user_id = auth.uid() and orders.status = 'pending'
  ));

create policy "Users can add addresses" on public.addresses for insert with check (auth.uid() = user_id);
create policy "Users can change their own addresses" on public.addresses for update using (auth.uid() = user_id);
create policy "Users can delete their own addresses" on public.addresses for delete using (auth.uid() = user_id);
