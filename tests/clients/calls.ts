// Follows the manual's lines, which make `client`, and a line that makes `given`.
const one = { body: given.case };
const query = { units: "us", model: "hec22" } as const;
const us = await client.POST("/curb-inlet/length", { ...one, params: { query } });
const refusal = await client.POST("/curb-inlet/length", { body: { ...given.case, flow: 2 } });
const batch = await client.POST("/curb-inlet/length/batch", { body: [given.case] });
const route = await client.POST("/curb-inlet/route", { body: given.inlets });
const layout = await client.POST("/curb-inlet/layout", { body: given.road });
await client.POST("/curb-inlet/route", { body: layout.data ?? [] });
const record = await client.POST("/radial-gate/record", { body: given.log });
const daily = { body: given.log, params: { query: { period: "day" as const } } };
const volumes = await client.POST("/radial-gate/record", daily);
const further = await client.POST("/curb-inlet/layout/file", {
  params: { query: { ...given.storm, format: "json", place: false } },
  body: { file: given.profile, idf: given.rain, inlets: given.standing },
  bodySerializer(parts) {
    const form = new FormData();
    for (const [name, text] of Object.entries(parts)) form.append(name, new Blob([text as string]));
    return form;
  },
});
const project = await client.POST("/run", { body: { ...given.project, format_version: 1 } });
// What these two answer depends on the request, so the document gives it no type.
const firstStation = (rows: unknown) => (rows as { station: number }[])[0].station;
const numbers: Record<string, number | null | undefined> = {
  further: firstStation(further.data),
  project: firstStation(project.data),
  us: us.data?.length,
  batch: batch.data?.[0].length,
  route: route.data?.at(-1)?.total_flow,
  record: record.data?.[0].discharge,
  volume: volumes.data?.[0].volume,
  layout: layout.data?.[0].station,
};
const passes: boolean | null | undefined = layout.data?.[0].passes;
console.log(JSON.stringify({ ...numbers, passes, refusal: refusal.error?.detail[0].code }));
